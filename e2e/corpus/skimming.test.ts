// Skimming checks chunks and long outputs in their bytes. It must never give another result than parsing them.
import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { CardBuilder } from '../../workers/engine/cards/card-builder.ts'
import { withoutStaleUsage } from '../../workers/engine/edits/replies.ts'
import { rewriteStream } from '../../workers/engine/format/stream.ts'
import { startEngine } from '../../workers/engine/index.ts'
import { outcomeOf } from '../../workers/engine/limits.ts'
import { readLog } from '../../workers/engine/read-log.ts'
import { rewriteLog } from '../../workers/engine/rewrite/rewrite-log.ts'
import { safeToImport } from '../../workers/engine/share/import.ts'
import { findRuns } from '../../workers/engine/rows/find-runs.ts'
import { parseLongResult, unreadTextOf } from '../../workers/engine/rows/unread-text.ts'
import { readEvents } from '../judge/judge.ts'
import { makeCases } from './cases.ts'
import { makeLargeLog } from './large-log.ts'
import { atVersion } from './log.ts'
import { makeRng } from './random.ts'
import { jsonl, rowsOf, zframe } from './storage.ts'
import { newSession, SMALL } from './writer.ts'

const settings = { seed: Number(process.env.FORGE_SEED ?? 7), numRuns: Number(process.env.FORGE_RUNS ?? 150) }
const timeout = 1000 * settings.numRuns
const writer = newSession(makeRng('skimming'), { ...SMALL, resultLines: 200 })
writer.turn({ calls: [2] }).turn({ retries: 1, calls: [1, 1] })
const [v0, v4] = [0, 4].map((version) => rowsOf(atVersion(writer, version)))

beforeAll(() => startEngine())

const resultOf = (bytes, skims, rewrite) =>
  outcomeOf(async () => {
    const file = new Blob([bytes])
    const { sink, report } = await readLog(file, (header) => new CardBuilder(header), { skims })
    const written = await rewriteLog(file, rewrite, { skims })
    const { events } = readEvents(Buffer.from(await written.file.arrayBuffer()))
    return { cards: [sink.cards, sink.details.finish()], counts: report.counts, events }
  })

async function expectAlike(bytes, rewrite = {}, check?) {
  const skimmed = await resultOf(bytes, true, rewrite)
  expect(skimmed).toEqual(await resultOf(bytes, false, rewrite))
  check?.(skimmed.value)
}

test('most of a log is skimmed', () => {
  const text = Buffer.from(jsonl(v0))
  const chunks = v0.filter(({ type }) => type.includes('chunk'))
  expect(findRuns(text).runs.reduce((sum, { lines }) => sum + lines, 0)).toBeGreaterThan(chunks.length / 2)
  for (const rows of [v0, v4]) {
    const results = rows.filter((row) => row.type === 'tool/result' && JSON.stringify(row).length > 2048)
    expect(results.length).toBeGreaterThan(1)
    const parsed = results.map((row) => parseLongResult(Buffer.from(JSON.stringify(row)))?.value)
    expect(JSON.stringify(parsed)).toBe(JSON.stringify(results))
  }
})

test('an unread text has the length and the start of the real one, and every copy of its block is whole', async () => {
  const piece = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('"', '\\', '\n', '\0', '🚀', 'é', '\ud83d'))
  const property = fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
    const text = `${pieces.join('')}.`.repeat(2100)
    const block = { type: 'text', text }
    const line = Buffer.from(
      JSON.stringify({ type: 'tool/result', data: { message: { content: [block] } }, surfaceOp: 'append' }),
    )
    const [unread] = parseLongResult(line)?.value.data.message.content ?? []
    if (!text.isWellFormed()) return void expect(unread).toBeUndefined()
    const { start, length } = unreadTextOf(unread)
    expect([start.slice(0, 160), length]).toEqual([text.slice(0, 160), text.length])
    expect([structuredClone(unread), { ...unread }, unreadTextOf(unread)]).toEqual([block, block, undefined])
  })
  await fc.assert(property, settings)
})

test('every kind of damage', { timeout }, async () => {
  for (const { bytes } of makeCases({ versions: [0], seed: settings.seed })) await expectAlike(bytes)
})

test('chunks in a version that has none', () => expectAlike(jsonl([v4[0], ...v0.slice(1)])))

test('lost rows', { timeout }, async () => {
  const property = fc.asyncProperty(fc.boolean(), fc.noBias(fc.nat(1e6)), fc.nat(40), (isOld, place, count) => {
    const rows = isOld ? v0 : v4
    return expectAlike(jsonl(rows.toSpliced(1 + (place % rows.length), count)))
  })
  await fc.assert(property, settings)
})

test('a changed byte', { timeout }, async () => {
  const healthy = Buffer.from(jsonl(v0))
  const inserted = fc.constantFrom('', ...'"\\\n\t,:-.0e9]}x', '\\u00', '\\ud800', '99999999999999999')
  const property = fc.asyncProperty(fc.noBias(fc.nat(healthy.length - 1)), inserted, fc.nat(1), (at, text, removed) => {
    // Invalid UTF-8 changes a token estimate by a little, and nothing else.
    fc.pre(healthy[at] < 0x80)
    return expectAlike(Buffer.concat([healthy.subarray(0, at), Buffer.from(text), healthy.subarray(at + removed)]))
  })
  await fc.assert(property, settings)
})

/** Holds every entry to the end, when all lent text is gone, and only then changes some replies and results. */
function lateEditor() {
  const held = []
  function edit(entry) {
    if (entry.seq % 3 || !entry.op || entry.kind === 'user/message') return entry
    const [block] = entry.data.message.content
    ;(block.content?.[0] ?? block).text += ' (edited)'
    if (entry.kind === 'assistant/message') rewriteStream(entry)
    return Object.assign(entry, { state: 'changed' })
  }
  return { segment: (entries) => (held.push(...entries), []), finish: () => held.map(edit) }
}

const inFramesOf = (size: number) => (text: Buffer) =>
  Buffer.concat(
    Array.from({ length: Math.ceil(text.length / size) }, (_, at) => zframe(text.subarray(at * size, (at + 1) * size))),
  )

test.for<[string, (text: Buffer) => Buffer]>([
  ['plain text', (text) => text],
  ['frames that end inside rows', inFramesOf(9001)],
  ['one frame', zframe],
])('a log of many pieces, as %s, repaired and edited', { timeout }, async ([, store]) => {
  const { header, events } = readEvents(makeLargeLog({ mb: 1.3 }).bytes)
  const rows = rowsOf({ header, events, version: 0 }).filter((_, at) => at % 97 !== 96)
  const bytes = store(Buffer.from(jsonl(rows)))
  await expectAlike(bytes, {}, ({ counts }) => expect(counts['seq-gap']).toBeGreaterThan(10))
  const makeTransforms = () => [safeToImport(), lateEditor(), withoutStaleUsage(() => true)]
  await expectAlike(bytes, { makeTransforms }, (result) => expect(JSON.stringify(result)).toContain(' (edited)'))
})
