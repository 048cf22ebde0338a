// What a warm checkpoint adds to a turn of real DSH, beside a DSH without the plugin in the same workspace.
import { setTimeout as sleep } from 'node:timers/promises'
import { callHost } from '../dsh-tab/chat.ts'
import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { bash, defaults, previewUndo } from '../rollback/rollback.ts'
import { interleave, type Row, time } from './measure.ts'

const MODEL_MS = 200
/** The model sends a short tool call in four pieces, and waits between them. */
const PAUSES = 3
const WARM_UP_TURNS = 3

async function turnsIn(dsh: Dsh, path: string) {
  await dsh.start()
  const { workspaceId } = (await dsh.call('workspace.create', { path })).workspace
  const sessionId = await dsh.createSession({ workspaceId })
  /** By the log's own clock. Of all calls, only the shell's waits for a scan. */
  async function run(command = 'true') {
    const requests = dsh.model.requests.length
    await dsh.send(sessionId, 'Work', { ...bash(command), delay: MODEL_MS / PAUSES }, { text: 'Done.', delay: 0 })
    // Asking DSH meanwhile would slow the turn. The pause also lets the snapshot at its end finish.
    while (dsh.model.requests.slice(requests).filter(({ kind }) => kind === 'chat').length < 2) await sleep(20)
    await sleep(300)
    await dsh.waitForIdle(sessionId)
    const events = await dsh.events(sessionId, 12)
    const timeOf = (wanted: string) => events.findLast(({ type }) => type === wanted).time
    return timeOf('turn/end') - timeOf('turn/start')
  }
  for (let turn = 0; turn < WARM_UP_TURNS; turn++) await run()
  return { sessionId, run }
}

export async function measureInDsh(workspace: string): Promise<Row[]> {
  const model = await startModelServer()
  try {
    await using bare = new Dsh(model)
    await using dsh = new Dsh(model)
    await dsh.installPlugin()
    const [without, checkpointed] = [await turnsIn(bare, workspace), await turnsIn(dsh, workspace)]
    const turns = await interleave({ without: without.run, checkpointed: checkpointed.run }, 15)

    const [previews, rollbacks]: number[][] = [[], []]
    for (let round = 0; round < 5; round++) {
      await checkpointed.run(`for file in $(find packages -name 'file-${round + 1}?.ts'); do echo >> $file; done`)
      let preview
      previews.push(await time(async () => (preview = await previewUndo(dsh, checkpointed.sessionId, 'Work'))))
      if (preview.plan.files.length !== 10) throw new Error(`The turn changed ${preview.plan.files.length} files`)
      rollbacks.push(await time(() => callHost(dsh, 'rollback.apply', defaults(preview))))
    }
    const added = turns.checkpointed.map((taken, round) => taken - turns.without[round])
    return [
      { name: `DSH without the plugin: a turn with a ${MODEL_MS} ms model`, ours: turns.without },
      { name: 'DSH: added to that turn, which calls the shell', ours: added, target: { under: 20 } },
      { name: "DSH: Undo's preview of ten files", ours: previews },
      { name: 'DSH: Roll back, chat and ten files', ours: rollbacks },
    ]
  } finally {
    await model.close()
  }
}
