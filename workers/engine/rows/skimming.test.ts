// Skimming checks chunks and long outputs in their bytes. It must never give another result than parsing them.
import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { makeCases } from '../../../e2e/support/corpus/cases.ts'
import { makeLargeLog } from '../../../e2e/support/corpus/large-log.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { jsonl, rowsOf, zframe } from '../../../e2e/support/corpus/storage.ts'
import { newV4Session } from '../../../e2e/support/corpus/v4-writer.ts'
import { newSession, SMALL } from '../../../e2e/support/corpus/writer.ts'
import { readEvents } from '../../../e2e/support/judge/judge.ts'
import { CardBuilder } from '../cards/card-builder.ts'
import { withoutStaleUsage } from '../edits/replies.ts'
import { rewriteStream } from '../format/stream.ts'
import { safeToImport } from '../import/import.ts'
import { startEngine } from '../index.ts'
import { readLog } from '../pass/read-log.ts'
import { outcomeOf } from '../refused.ts'
import { rewriteLog } from '../rewrite/rewrite-log.ts'
import { outlineOf, skimLine } from './outline.ts'
import { lengthOfText, parseSkimmed, startOfText, stringifyUnread, unreadKeyOf } from './unread.ts'

const settings = { seed: Number(process.env.FORGE_SEED ?? 7), numRuns: Number(process.env.FORGE_RUNS ?? 150) }
const timeout = 1000 * settings.numRuns
const writer = newSession(makeRng('skimming'), { ...SMALL, resultLines: 200 })
writer.turn({ calls: [2] }).turn({ retries: 1, calls: [1, 1] })
const [v0, upgraded] = [0, 4].map((version) => rowsOf(atVersion(writer, version)))
const { header, events } = newV4Session(makeRng('skimming'), { ...SMALL, resultLines: 60 }).turn({ calls: [3, 3] })
const v4 = rowsOf({ header, events, version: 4 })
const skimmed = (line) => parseSkimmed(line, skimLine(line))

beforeAll(() => startEngine())

const resultOf = (bytes, skims, rewrite) =>
  outcomeOf(async () => {
    const file = new Blob([bytes])
    const { sink, report } = await readLog(file, (header) => new CardBuilder(header), { skims })
    const written = await rewriteLog(file, rewrite, { skims })
    const { events } = readEvents(Buffer.from(await written.file.arrayBuffer()))
    return { cards: [sink.heads.packed(), sink.lines, sink.details.finish()], counts: report.counts, events }
  })

async function expectAlike(bytes, rewrite = {}, check?) {
  const skimmed = await resultOf(bytes, true, rewrite)
  expect(skimmed).toEqual(await resultOf(bytes, false, rewrite))
  check?.(skimmed.value)
}

test('most of a log is skimmed', () => {
  const text = Buffer.from(jsonl(v0))
  const chunks = v0.filter(({ type }) => type.includes('chunk'))
  expect(outlineOf(text).runs.reduce((sum, { lines }) => sum + lines, 0)).toBeGreaterThan(chunks.length / 2)
  for (const rows of [v0, upgraded, v4]) {
    const results = rows.filter((row) => row.type === 'tool/result' && JSON.stringify(row).length > 2048)
    expect(results.length).toBeGreaterThan(1)
    const parsed = results.map((row) => skimmed(Buffer.from(JSON.stringify(row))))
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
    const [unread] = skimmed(line)?.data.message.content ?? []
    if (!text.isWellFormed()) return void expect(unread).toBeUndefined()
    const known = [startOfText(unread).slice(0, 160), lengthOfText(unread), unreadKeyOf(unread)]
    expect(known).toEqual([text.slice(0, 160), text.length, 'text'])
    expect([structuredClone(unread), { ...unread }, unreadKeyOf(unread)]).toEqual([block, block, undefined])
  })
  await fc.assert(property, settings)
})

test('the diagnosis of a v4 log reads no stream and no meta', async () => {
  const keys = []
  const add = (segment) =>
    keys.push(...segment.filter(({ row }) => row.length > 1024).map(({ kind, data }) => [kind, unreadKeyOf(data)]))
  await readLog(new Blob([jsonl(v4)]), () => ({ add }), { skims: true })
  const keysOf = (wanted) => new Set(keys.flatMap(([kind, key]) => (kind === wanted ? [key] : [])))
  expect([keysOf('assistant/message'), keysOf('tool/result')]).toEqual([new Set(['stream']), new Set(['meta'])])
})

test('a member that is deleted or set anew is not written from its old bytes', () => {
  const row = { type: 'tool/result', data: { meta: { old: [1, null] }, turn: 1 }, surfaceOp: 'append' }
  const written = (change) => {
    const value = skimmed(Buffer.from(JSON.stringify(row)))
    change(value.data)
    return JSON.parse(Buffer.concat(stringifyUnread(value).map((part) => Buffer.from(part)))).data
  }
  expect(written(() => undefined)).toEqual(row.data)
  expect(written((data) => delete data.meta)).toEqual({ turn: 1 })
  expect(written((data) => delete data.meta && (data.meta = 2))).toEqual({ turn: 1, meta: 2 })
  expect(written((data) => data.meta.old.pop())).toEqual({ turn: 1, meta: { old: [1] } })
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

test.for([0, 4])('a changed byte in v%i', { timeout }, async (version) => {
  const healthy = Buffer.from(jsonl(version ? v4 : v0))
  const inserted = fc.constantFrom('', ...'"\\\n\t,:-.0e9]}x', '\\u00', '\\ud800', '99999999999999999', '-0', '1e999')
  const property = fc.asyncProperty(fc.noBias(fc.nat(healthy.length - 1)), inserted, fc.nat(1), (at, text, removed) => {
    // Invalid UTF-8 changes a token estimate by a little, and nothing else.
    fc.pre(healthy[at] < 0x80)
    return expectAlike(Buffer.concat([healthy.subarray(0, at), Buffer.from(text), healthy.subarray(at + removed)]))
  })
  await fc.assert(property, settings)
})

/** Holds every entry to the end, and only then changes some replies and results. */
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
