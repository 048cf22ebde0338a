// What it costs DSH to have the plugin installed: its start, and a turn that reads and edits a file.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { interleave, median, printTable, time } from './measure.ts'

const TURNS = 4
const WITHIN_5_PERCENT = { ratio: 0.95 }
const model = await startModelServer()
await using stock = new Dsh(model)
await using ours = new Dsh(model)
await ours.installPlugin()

/** By DSH's own clock, from the prompt being queued to the end of its turn. */
async function turnMs(dsh: Dsh, sessionId: string, turn: number) {
  const file_path = join(dsh.workspace, 'notes.txt')
  writeFileSync(file_path, 'before\n')
  // About 200 ms for each of the three requests.
  const answer = { text: 'On it.', delay: 40, chunk: 999 }
  await dsh.prompt(
    sessionId,
    `Turn ${turn}`,
    { ...answer, tools: [['read', { file_path }]] },
    { ...answer, tools: [['edit', { file_path, old_string: 'before', new_string: 'after' }]] },
    answer,
  )
  const events = await dsh.events(sessionId)
  const queued = events.findLast(({ data }) => data.target === 'next-turn' && data.inserted.length)
  return events.findLast(({ type }) => type === 'turn/end').time - queued.time
}

async function sample(dsh: Dsh) {
  const start = await time(() => dsh.start())
  const sessionId = await dsh.createSession()
  const turns = []
  for (let turn = 0; turn < TURNS; turn++) turns.push(await turnMs(dsh, sessionId, turn))
  await dsh.stop()
  return { start, firstTurn: turns[0], turn: median(turns.slice(1)) }
}

// The first start of a home also sets up its profile.
for (const dsh of [stock, ours]) await sample(dsh)
const samples = await interleave({ stock: () => sample(stock), ours: () => sample(ours) }, 3)
const row = (name: string, figure: string) => ({
  name,
  ours: samples.ours.map((each) => each[figure]),
  peer: samples.stock.map((each) => each[figure]),
  target: WITHIN_5_PERCENT,
})
printTable('With the plugin and without', [
  row('Start', 'start'),
  row('First turn', 'firstTurn'),
  row('Later turns', 'turn'),
])
await model.close()
