// A pass that goes on from a saved state must give what a pass over the whole log gives.
import { zstdDecompressSync } from 'node:zlib'
import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { makeCases } from '../../e2e/support/corpus/cases.ts'
import { makeLargeLog } from '../../e2e/support/corpus/large-log.ts'
import { atVersion } from '../../e2e/support/corpus/log.ts'
import { makeRng } from '../../e2e/support/corpus/random.ts'
import { bytesOf, jsonl, rowsOf, zframe } from '../../e2e/support/corpus/storage.ts'
import { newV4Session } from '../../e2e/support/corpus/v4-writer.ts'
import { newSession } from '../../e2e/support/corpus/writer.ts'
import { frameEnd, readEvents } from '../../e2e/support/judge/judge.ts'
import { editLog } from './edits/apply.ts'
import { ContextView } from './edits/context-view.ts'
import { indexLog, LogView, repairLog, ResumePoints, startEngine } from './index.ts'
import { faultIn, rewriteLog } from './rewrite/rewrite-log.ts'

const settings = { seed: Number(process.env.FORGE_SEED ?? 7), numRuns: Number(process.env.FORGE_RUNS ?? 15) }
const timeout = 5000 * settings.numRuns

function sessionOf(version: number) {
  const writer = (version ? newV4Session : newSession)(makeRng(`resuming/${settings.seed}`))
  for (let turn = 0; turn < 12; turn++) writer.turn({ calls: [[], [1], [2, 1]][turn % 3] })
  return { header: writer.header, events: writer.events, version }
}
const LOGS = [0, 4].map(sessionOf)

function framesOf(bytes: Buffer) {
  const frames = []
  for (let at = 0; at < bytes.length; at += frames.at(-1).length) frames.push(bytes.subarray(at, frameEnd(bytes, at)))
  return frames
}

/** Frames that begin and end inside rows. */
function cutAnywhere(log) {
  const [header, ...rows] = rowsOf(log)
  const text = Buffer.from(jsonl(rows))
  const starts = Array.from({ length: Math.ceil(text.length / 199) }, (_, at) => 199 * at)
  return [zframe([header]), ...starts.map((start) => zframe(text.subarray(start, start + 199)))]
}

const FRAMINGS = [...LOGS.map((log) => framesOf(bytesOf(log))), cutAnywhere(LOGS[1])]
const FAULTS = [
  (frame) => Buffer.concat([frame, Buffer.alloc(50)]),
  (frame) => Buffer.concat([frame, frame]),
  (frame) => Buffer.from(frame).fill(frame.at(-1) ^ 1, frame.length - 1),
  (frame) => zframe(zstdDecompressSync(frame).toString().replace('"data":', '"extra":1,"data":')),
  () => Buffer.alloc(0),
]
const place = fc.noBias(fc.nat(1e6))
const damagedLog = fc
  .tuple(fc.constantFrom(...FRAMINGS), fc.array(fc.tuple(place, fc.constantFrom(...FAULTS)), { maxLength: 2 }))
  .map(([frames, faults]) => {
    const faultAt = new Map(faults.map(([at, fault]) => [1 + (at % (frames.length - 1)), fault]))
    return frames.map((frame, at) => faultAt.get(at)?.(frame) ?? frame)
  })

beforeAll(() => startEngine())

/** A finding's byte is estimated from the piece that it lies in, and a file that grows is cut into other pieces. */
const withoutBytes = (value) => JSON.stringify(value, (key, member) => (/^(byte|endByte)$/.test(key) ? 0 : member))
const byLine = (findings) => findings.map(withoutBytes).sort()

function shownOf(file, { ok, value: index, refusal }) {
  if (!ok) return refusal
  const { findings, ...summary } = index.summary
  const cards = new LogView(file, index).cards(Array(summary.cards).keys())
  return { summary, findings: byLine(findings), cards, context: index.context }
}

/** Diagnoses the file at each of these sizes in turn, and says how often that went on from a saved state. */
async function expectFollowed(bytes, sizes: number[]) {
  let [saved, resumed] = [undefined, 0]
  for (const size of sizes) {
    const [file, from] = [new Blob([bytes.subarray(0, size)]), saved]
    saved = undefined
    if (from) resumed++
    const followed = await indexLog(file, { from, saver: { atEnd: (state) => (saved = state) } })
    expect(shownOf(file, followed)).toEqual(shownOf(file, await indexLog(file)))
  }
  return resumed
}

const endsOf = (frames) => frames.map((_, at) => Buffer.concat(frames.slice(0, at + 1)).length)

test.for([0, 1])('a sound log is followed from each write to the next (%#)', { timeout }, async (at) => {
  const frames = FRAMINGS[at].slice(0, 30)
  expect(await expectFollowed(Buffer.concat(frames), endsOf(frames))).toBe(frames.length - 1)
})

test('so is a damaged one, also where a write is caught half done', { timeout }, async () => {
  const cuts = fc.array(fc.tuple(place, fc.constantFrom(0, 0, 0, 7)), { minLength: 2, maxLength: 4 })
  const property = fc.asyncProperty(damagedLog, cuts, async (frames, chosen) => {
    const ends = endsOf(frames)
    const sizes = [...chosen.map(([at, short]) => ends[at % ends.length] - short), ends.at(-1)]
    await expectFollowed(
      Buffer.concat(frames),
      sizes.toSorted((a, b) => a - b),
    )
  })
  await fc.assert(property, settings)
})

async function diagnosed(bytes) {
  const file = new Blob([bytes])
  const points = new ResumePoints(file)
  return { file, points, index: (await indexLog(file, { saver: points })).value }
}

/** Also reads the whole result, which the rewrite itself has not done. */
async function writtenOf({ ok, value, refusal }) {
  if (!ok) return refusal
  expect(await faultIn(value.file, {})).toBeUndefined()
  const log = readEvents(Buffer.from(await value.file.arrayBuffer()))
  return { log: JSON.stringify(log).replaceAll(value.header.id, 'ID'), findings: byLine(value.findings) }
}

async function expectRepairedAlike(bytes, options = {}) {
  const { file, points } = await diagnosed(bytes)
  const resumed = await writtenOf(await repairLog(file, { ...options, points }))
  expect(resumed).toEqual(await writtenOf(await repairLog(file, options)))
  return points.before([]) !== undefined
}

test('a repair from the last saved state', { timeout }, async () => {
  let resumed = 0
  const property = fc.asyncProperty(damagedLog, fc.boolean(), async (frames, keepId) => {
    resumed += Number(await expectRepairedAlike(Buffer.concat(frames), { keepId }))
  })
  await fc.assert(property, settings)
  expect(resumed).toBeGreaterThan(settings.numRuns / 4)
})

test('every kind of damage, followed and repaired', { timeout }, async () => {
  for (const { bytes } of makeCases({ versions: [4], seed: settings.seed })) {
    const middle = Buffer.from(bytes).indexOf(Buffer.from([0x28, 0xb5, 0x2f, 0xfd]), 0.7 * bytes.length)
    if (middle > 0) await expectFollowed(bytes, [middle, bytes.length])
    await expectRepairedAlike(bytes)
  }
})

async function expectAppliedAlike({ file, points, index }, places: number[], isExcluded: boolean) {
  const view = new LogView(file, index)
  const cards = view.cards(index.context).filter(({ kind }) => /^(user|assistant|tool)$/.test(kind))
  async function editOf(card) {
    const { kind, messageId, callId } = card
    if (isExcluded) return { kind, messageId, callId, excluded: true }
    const { base } = await new ContextView(view, index).read(card)
    return { kind, messageId, callId, base, patch: { texts: ['Other words'] } }
  }
  const edits = await Promise.all([...new Set(places.map((at) => cards.at(at % cards.length)))].map(editOf))
  const batch = { edits, scrubs: [], drafts: [] }
  let seen = 0
  const resumed = await editLog(file, batch, { points, watch: () => () => seen++ })
  expect(resumed.refusal).toBeUndefined()
  expect(await writtenOf(resumed)).toEqual(await writtenOf(await editLog(file, batch)))
  return seen / index.summary.events
}

test('an Apply from the last saved state before its first change', { timeout }, async () => {
  const logs = await Promise.all(FRAMINGS.map((frames) => diagnosed(Buffer.concat(frames))))
  const places = fc.array(place, { minLength: 1, maxLength: 2 })
  const property = fc.asyncProperty(fc.constantFrom(...logs), places, fc.boolean(), async (log, chosen, isExcluded) => {
    await expectAppliedAlike(log, chosen, isExcluded)
  })
  await fc.assert(property, settings)
  expect(await expectAppliedAlike(logs[1], [-1], true)).toBeLessThan(0.2)
})

test('an Apply inside one large frame', { timeout }, async () => {
  const log = await diagnosed(makeLargeLog({ mb: 4.5, profile: 'tools', shape: 'v4-one-frame' }).bytes)
  expect(await expectAppliedAlike(log, [-70], true)).toBeLessThan(0.7)
})

test('a record that repeats an edited prompt fares as an earlier one with the same text did', async () => {
  const writer = newSession(makeRng('chain'))
  const command = (commandId) => {
    writer.add('command/run', { commandId, name: 'goal', args: 'Ship the parser', source: { kind: 'user' } })
    writer.add('command/done', { commandId, kind: 'success' })
  }
  command('first')
  for (let turn = 0; turn < 9; turn++) writer.turn()
  command('again')
  const from = writer.events.length
  writer.turn()
  for (const { data } of writer.events.slice(from))
    for (const message of data.inserted ?? (data.source?.kind === 'user' ? [data] : []))
      message.content = [{ type: 'text', text: 'Ship the parser' }]
  expect(await expectAppliedAlike(await diagnosed(bytesOf(atVersion(writer, 4))), [-2], false)).toBeGreaterThan(0.9)
})

test('a transform that needs the whole log is given it', async () => {
  const { file, points, index } = await diagnosed(bytesOf(LOGS[1]))
  const seen = []
  const makeTransforms = () => [{ segment: (entries) => (seen.push(...entries), entries) }]
  await rewriteLog(file, { makeTransforms }, { points })
  expect(seen).toHaveLength(index.summary.events)
})
