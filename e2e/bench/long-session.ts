// A long session with a checkpoint for each turn. DSH would take many minutes to play it, so its log is generated and
// the store is called as the plugin would call it.
import assert from 'node:assert'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createEngine } from '../../plugin-host/checkpoints/engine.ts'
import { settingsOf } from '../../plugin-host/checkpoints/settings.ts'
import { pathOf } from '../../workers/engine/format/location.ts'
import { filesOf } from '../rollback/rollback.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { newV4Session } from '../support/corpus/v4-writer.ts'
import type { Dsh } from '../support/rig/dsh.ts'
import { SEED } from './measure.ts'

/** Call it before DSH starts. Each turn has one call: a shell script, or an edit that writes these files. */
export async function writeLongSession(
  dsh: Dsh,
  turns: number,
  workOf: (turn: number) => string | Record<string, string>,
): Promise<string> {
  const { workspace } = dsh
  const files = filesOf(dsh)
  const store = createEngine(settingsOf({ folder: join(dsh.home, 'message-forge', 'checkpoints') }))
  const writer = newV4Session(makeRng(`changes/${SEED}`))
  const { header, events } = writer
  header.cwd = workspace
  const sessionId = header.id
  const must = async (answer: Promise<{ ok: boolean }>) => assert.partialDeepStrictEqual(await answer, { ok: true })

  for (let turn = 1; turn <= turns; turn++) {
    const start = events.length
    writer.turn({ calls: [1] })
    const dataOf = (wanted: string) => events.slice(start).find(({ type }) => type === wanted).data
    const [work, id] = [workOf(turn), dataOf('tool/call').callId]
    const call =
      typeof work === 'string'
        ? ({ kind: 'command', tool: 'bash', text: work } as const)
        : ({ kind: 'edit', tool: 'write', text: '', paths: Object.keys(work) } as const)
    await must(store.beginTurn({ workspace, sessionId, messageId: dataOf('user/message').id }, Infinity))
    await must(store.beforeCall(sessionId, { ...call, id, loggedId: id, sessionId, directory: workspace }, Infinity))
    if (typeof work === 'string') files.run(work)
    else files.write(work)
    await must(store.afterCall(sessionId, { id, time: Date.now() }, Infinity))
    await must(store.endTurn(sessionId, Infinity))
  }
  await store.close()

  const path = join(dsh.sessionsFolder, ...pathOf(header))
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, bytesOf({ version: 4, header, events }))
  return sessionId
}
