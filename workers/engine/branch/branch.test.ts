import { describe, expect, test } from 'vitest'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { dialectOf } from '../format/versions.ts'
import { rewriteEvents } from '../rewrite/rewrite-events.ts'
import { continuableTurn, turnsOf } from '../session/turns.ts'
import { modelOf, seedBefore } from './cut.ts'
import { withClaims, withSoundPrices } from './prices.ts'
import { transcriptOf } from './transcript.ts'

const USER = { kind: 'user' }
const PLUGIN = { kind: 'plugin', plugin: 'schedule' }
const FAILED = { kind: 'error', error: { message: 'No network', code: 'NETWORK' } }
const words = (text) => [{ type: 'text', text }]

/** A turn as the corpus writer cannot script it. `step` plays its only step; without one the turn has none. */
function oddTurn(writer, { source = USER, reason = { kind: 'completed' }, step }) {
  const at = { turn: ++writer.turnNumber, step: 1 }
  const message = writer.message(words('Go'), source)
  writer.add('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [message] })
  writer.add('turn/start', { turn: at.turn })
  writer.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
  if (step) {
    writer.add('step/start', { ...at })
    writer.add('user/message', structuredClone(message), { surfaceOp: 'append' })
    step(at)
    writer.add('step/end', { ...at })
  }
  writer.add('turn/end', { turn: at.turn, reason })
}

describe.each([0, 1, 2, 3, 4])('v%i', (version) => {
  function logOf(script, seed = 'branch') {
    const writer = newSession(makeRng(seed)).turn()
    script(writer)
    return atVersion(writer, version)
  }
  const lastTurnOf = (script) => turnsOf(logOf(script).events).at(-1)

  test('a cut before any turn is a valid log with exactly the earlier turns', () => {
    for (let run = 0; run < 8; run++) {
      const { header, events } = logOf((writer) => {
        for (let turn = 0; turn < 4; turn++) {
          writer.turn({ calls: [writer.rng.int(1, 2)], retries: writer.rng.int(0, 1) })
          if (!writer.rng.int(0, 2)) writer.compact()
          if (!writer.rng.int(0, 2)) writer.add('sandbox/mode', { mode: 'read-only' })
        }
      }, `cut ${run}`)
      const turns = turnsOf(events)
      expect(turns).toHaveLength(5)
      for (const [at, turn] of turns.entries()) {
        const seed = seedBefore(events, turn)
        expect(rewriteEvents(header, seed).findings).toEqual([])
        expect(turnsOf(seed)).toEqual(turns.slice(0, at))
        expect(JSON.stringify(seed)).not.toContain(turn.prompt.id)
      }
    }
  })

  test('later settings are kept, but not a plan mode that the turn itself ended', () => {
    const { events } = logOf((writer) => {
      writer.add('plan/mode', { active: true })
      writer.turn({ during: () => writer.add('plan/mode', { active: false }) })
      writer.add('sandbox/mode', { mode: 'danger-full-access' })
      writer.add('sandbox/mode', { mode: 'read-only' })
    })
    const seed = seedBefore(events, turnsOf(events)[1])
    const latest = (name) => seed.findLast(({ type }) => type === name).data
    expect([latest('plan/mode'), latest('sandbox/mode')]).toEqual([{ active: true }, { mode: 'read-only' }])
    expect(modelOf(seed)).toEqual({ provider: 'deepseek-official', model: 'deepseek-v4-flash' })
  })

  test('only a turn that a person started has a prompt, even if a person spoke in it', () => {
    expect(lastTurnOf((writer) => oddTurn(writer, { source: PLUGIN })).prompt).toBeUndefined()
    expect(
      lastTurnOf((writer) => oddTurn(writer, { source: PLUGIN, step: () => writer.inject(USER) })).prompt,
    ).toBeUndefined()
    expect(lastTurnOf((writer) => oddTurn(writer, { reason: FAILED })).prompt.content).toEqual(words('Go'))
  })

  test('a failed turn has content only if the model or the user said more', () => {
    const hasContent = (step) =>
      lastTurnOf((writer) => oddTurn(writer, { reason: FAILED, step: (at) => step(writer, at) })).hasContent
    expect(hasContent((writer) => writer.inject(PLUGIN))).toBe(false)
    expect(hasContent((writer) => writer.inject(USER))).toBe(true)
    expect(hasContent((writer, at) => writer.reply(at, words('Half')))).toBe(true)
    const delta = { type: 'text-delta', index: 0, text: 'Cut off' }
    expect(hasContent((writer, at) => writer.add('assistant/chunk', { ...at, chunk: delta }))).toBe(true)
  })

  test('only the latest turn can be continued, and only without a whole answer', () => {
    const continuable = (script) => continuableTurn(turnsOf(logOf(script).events))?.turn
    const fail = (writer) => oddTurn(writer, { reason: FAILED, step: () => {} })
    const reply = (blocks, kind) => (writer) =>
      oddTurn(writer, { reason: { kind }, step: (at) => writer.reply(at, blocks) })
    expect(continuable(reply(words('Yes'), 'completed'))).toBeUndefined()
    expect(continuable(reply(words('Ye'), 'max-tokens'))).toBe(2)
    expect(continuable(reply([{ type: 'reasoning', text: 'Hm' }], 'completed'))).toBe(2)
    expect(continuable((writer) => [fail(writer), writer.turn()])).toBeUndefined()
    expect(continuable((writer) => [fail(writer), oddTurn(writer, { source: PLUGIN })])).toBe(2)
  })

  test('a replacement with its claim is valid, and priced at what it hides', () => {
    const { header, events } = logOf(() => {})
    const dialect = dialectOf(version)
    const { seq, time, type, data } = events.find((event) => event.data.source?.kind === 'user' && event.surfaceOp)
    const surfaceOp = { op: 'replace', ...Object.fromEntries(dialect.replaceKeys.map((key) => [key, seq])) }
    const planned = withClaims([{ type, data, surfaceOp, sourceEventSeqs: [seq] }], events, [seq], dialect)
    expect(planned[0].data.shadowedTokenCount).toBe(Math.ceil(data.content[0].text.length / 4) + 8)
    const numbered = planned.map((event, at) => ({ ...event, seq: events.length + at, time }))
    expect(rewriteEvents(header, [...events, ...numbered]).findings).toEqual([])
  })

  test('a transcript has the parts of its own turn, in order', () => {
    const { events } = logOf((writer) => writer.turn({ calls: [1] }).turn())
    const { parts, reason } = transcriptOf(events, turnsOf(events)[1], dialectOf(version))
    expect(parts.map(({ type }) => type)).toEqual([
      'prompt',
      'reasoning',
      'reply',
      'call',
      'result',
      'reasoning',
      'reply',
    ])
    expect(reason).toBe('completed')
  })
})

test('a compaction claims no more tokens than it hides', () => {
  const claimAfter = (shadowedTokenCount) => {
    const messages = ['12345678', '123'].map((text, seq) => ({
      type: 'user/message',
      seq,
      surfaceOp: 'append',
      data: { content: words(text) },
    }))
    return withSoundPrices([
      ...messages,
      { type: 'compaction/summary', seq: 2, data: { shadowedSeqs: [0, 1], shadowedTokenCount } },
    ])[2].data.shadowedTokenCount
  }
  expect([900, 19, 3].map(claimAfter)).toEqual([19, 19, 3])
})
