// Whatever happens to a log, repair gives one that DSH takes, or a refusal; and repairing that again changes nothing.
// FORGE_SEED and FORGE_RUNS turn these into a longer fuzz.
import { zstdDecompressSync } from 'node:zlib'
import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { repairLog, startEngine } from '../index.ts'
import { faultsOf, judgeBytes, readEvents } from '../../../e2e/support/judge/judge.ts'
import { isJson } from '../../../e2e/support/judge/request-problems.ts'
import { markersIn } from '../../../e2e/support/corpus/content.ts'
import { walk } from '../../../e2e/support/corpus/edits.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf, fileName, jsonl, rowsOf } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'

const settings = { seed: Number(process.env.FORGE_SEED ?? 7), numRuns: Number(process.env.FORGE_RUNS ?? 60) }
const timeout = 2000 * settings.numRuns
const HONEST_REFUSALS = ['empty', 'all-zeros', 'not-a-log', 'other-json', 'unknown-version']

const writer = newSession(makeRng('properties')).turn({ calls: [2], ptc: true })
writer
  .turn({ retries: 2 })
  .turn({ calls: [1, 1] })
  .compact()
  .turn({ calls: [1] })
  .enqueue()
const LOGS = [0, 1, 2, 3, 4].map((version) => atVersion(writer, version))
const aLog = fc.nat(LOGS.length - 1)
const aPlace = fc.noBias(fc.nat(1e6))

beforeAll(() => startEngine())

/** The markers in those rows that are whole, found without the engine. */
function markersLeftIn(bytes) {
  const magic = Buffer.from('28b52ffd', 'hex')
  const texts = [bytes.toString()]
  for (let at = bytes.indexOf(magic); at >= 0; at = bytes.indexOf(magic, at + 1)) {
    try {
      texts.push(zstdDecompressSync(bytes.subarray(at)).toString())
    } catch {
      // A damaged frame has no whole rows to show.
    }
  }
  return markersIn(
    texts.flatMap((text) => text.split('\n')).filter((row) => row.includes('"surfaceOp"') && isJson(row)),
  )
}

async function repaired(bytes, version) {
  const outcome = await repairLog(new Blob([bytes]), { keepId: true, hints: { fileName: fileName(version) } })
  if (outcome.refusal?.code === 'nothing-recovered') return void expect([...markersLeftIn(bytes)]).toEqual([])
  if (!outcome.ok) return void expect(HONEST_REFUSALS, JSON.stringify(outcome.refusal)).toContain(outcome.refusal.code)
  return { ...outcome.value, bytes: Buffer.from(await outcome.value.file.arrayBuffer()) }
}

/** Returns the markers of the messages in the repaired log. */
async function expectSoundRepair(damaged, version) {
  const once = await repaired(damaged, version)
  if (!once) return []
  const verdict = await judgeBytes(once.bytes, once.path[2], { texts: true })
  expect(faultsOf(verdict)).toEqual([])
  const twice = await repaired(once.bytes, once.header.version)
  expect(twice.findings).toEqual([])
  expect(readEvents(twice.bytes)).toEqual(readEvents(once.bytes))
  return markersIn(verdict.transcript.map(({ text }) => text))
}

test('a file cut anywhere', { timeout }, async () => {
  const property = fc.asyncProperty(aLog, fc.boolean(), aPlace, async (version, isPlain, place) => {
    const bytes = isPlain ? Buffer.from(jsonl(rowsOf(LOGS[version]))) : bytesOf(LOGS[version])
    await expectSoundRepair(bytes.subarray(0, place % bytes.length), version)
  })
  await fc.assert(property, settings)
})

test('bytes overwritten, inserted or removed', { timeout }, async () => {
  const splice = fc.tuple(aPlace, fc.nat(600), fc.uint8Array({ maxLength: 40 }))
  const property = fc.asyncProperty(
    aLog,
    fc.boolean(),
    fc.array(splice, { minLength: 1, maxLength: 4 }),
    async (version, isPlain, splices) => {
      let bytes = isPlain ? Buffer.from(jsonl(rowsOf(LOGS[version]))) : bytesOf(LOGS[version])
      for (const [place, removed, added] of splices) {
        const at = place % bytes.length
        bytes = Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)])
      }
      await expectSoundRepair(bytes, version)
    },
  )
  await fc.assert(property, settings)
})

test('rows removed, repeated or moved: every message whose row is left survives', { timeout }, async () => {
  const edit = fc.tuple(fc.constantFrom('remove', 'repeat', 'move'), aPlace, fc.integer({ min: 1, max: 12 }), aPlace)
  const property = fc.asyncProperty(aLog, fc.array(edit, { minLength: 1, maxLength: 4 }), async (version, edits) => {
    const [header, ...rows] = rowsOf(LOGS[version])
    for (const [action, from, count, to] of edits) {
      const at = from % rows.length
      const taken = action === 'repeat' ? rows.slice(at, at + count) : rows.splice(at, count)
      if (action !== 'remove') rows.splice(to % rows.length, 0, ...taken)
    }
    const left = markersIn(
      rows
        .filter(({ surfaceOp }) => surfaceOp === 'append')
        .map(({ data }) => JSON.stringify(data.message?.content ?? data.content)),
    )
    const kept = await expectSoundRepair(jsonl([header, ...rows]), version)
    expect(kept).toEqual(expect.arrayContaining(left))
    expect(new Set(kept).size).toBe(kept.length)
  })
  await fc.assert(property, settings)
})

test('events removed or swapped by a tool that renumbers only seq', { timeout }, async () => {
  const edit = fc.tuple(fc.boolean(), aPlace, fc.integer({ min: 1, max: 6 }))
  const property = fc.asyncProperty(aLog, fc.array(edit, { minLength: 1, maxLength: 4 }), async (version, edits) => {
    const { header, events } = structuredClone(LOGS[version])
    for (const [removes, place, distance] of edits) {
      const structural = events.filter(({ type }) => type !== 'assistant/chunk')
      const at = events.indexOf(structural[place % structural.length])
      const [taken] = events.splice(at, 1)
      if (!removes) events.splice(at + distance, 0, taken)
    }
    await expectSoundRepair(jsonl([header, ...events.map((event, seq) => ({ ...event, seq }))]), version)
  })
  await fc.assert(property, settings)
})

test('any field removed or given any value', { timeout }, async () => {
  const value = fc.oneof(
    fc.constantFrom(undefined, null, '', 'x', 0, 1, -1, 1.5, true, [], {}, [null], [[]]),
    fc.jsonValue({ maxDepth: 2 }),
  )
  const edit = fc.tuple(aPlace, aPlace, value)
  const property = fc.asyncProperty(aLog, fc.array(edit, { minLength: 1, maxLength: 5 }), async (version, edits) => {
    const rows = structuredClone(rowsOf(LOGS[version]))
    for (const [row, field, replacement] of edits) {
      const fields = []
      walk(rows[row % rows.length], (holder) =>
        fields.push(
          ...Object.keys(holder)
            .slice(0, 12)
            .map((key) => [holder, key]),
        ),
      )
      const [holder, key] = fields[field % fields.length]
      holder[key] = structuredClone(replacement)
    }
    await expectSoundRepair(jsonl(rows), version)
  })
  await fc.assert(property, settings)
})
