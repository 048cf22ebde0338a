import * as fc from 'fast-check'
import { beforeAll, expect, test } from 'vitest'
import { makeCases } from '../../../e2e/support/corpus/cases.ts'
import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { bytesOf, jsonl, rowsOf, zframe } from '../../../e2e/support/corpus/storage.ts'
import { newV4Session } from '../../../e2e/support/corpus/v4-writer.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { splitSessionSearch, splitterOf, withFilter } from '../api/session-search.ts'
import { parseSearch } from '../cards/search.ts'
import { startEngine } from '../container/zstd.ts'
import { MARKER_PREFIX } from '../session/turns.ts'
import { hitMaker } from './hits.ts'
import { parseQuery } from './query.ts'
import { logSearcher } from './search-log.ts'
import { signatureOf, signatureTest } from './signature.ts'

beforeAll(() => startEngine())

const asLatin1 = (bytes) => Buffer.from(bytes).toString('latin1')

/** By the command's way, and by the mender alone. */
async function searchBothWays(bytes, text) {
  const search = logSearcher({ query: parseQuery(text), mostHits: Infinity, asLatin1 })
  const file = () => new Blob([bytes])
  let wasSkimmed = true
  const quick = await search({ bytes, hints: {}, file: () => ((wasSkimmed = false), file()) })
  return { quick, wasSkimmed, mended: wasSkimmed ? await search({ hints: {}, file }) : quick }
}

const TEXTS = [
  'cache',
  'ACH',
  '缓存',
  '存',
  'NAÏVE',
  '🙂',
  'quoted"',
  'c:\\tmp',
  '"the a"',
  'bash src/',
  'nowhere',
  'the role:user',
  'const tool:read turn:>1',
]

test.each([0, 1, 2, 3, 4])('skimming a sound v%i log gives what the mender gives', async (version) => {
  const rng = makeRng(`search/${version}`)
  const writer = version === 4 ? newV4Session(rng) : newSession(rng)
  writer
    .turn({ calls: [2] })
    .turn({ calls: [1, 1], steers: true })
    .compact()
    .turn({ calls: [3], retries: 1 })
  if (version === 4) writer.events.find(({ surfaceOp }) => surfaceOp?.op).data.source.kind = 'compact-checkpoint'
  const bytes = bytesOf(version === 4 ? { ...writer, version } : atVersion(writer, version))
  let hits = 0
  for (const text of TEXTS) {
    const { quick, mended, wasSkimmed } = await searchBothWays(bytes, text)
    expect(quick, text).toEqual(mended)
    expect(wasSkimmed, text).toBe(text !== '🙂')
    hits += quick.value?.hits.length ?? 0
  }
  expect(hits).toBeGreaterThan(20)
})

test.each([
  { opener: { id: `${MARKER_PREFIX}1`, source: { kind: 'note' } }, turns: [1, 2], wasSkimmed: true },
  { opener: { source: { kind: 'note' } }, turns: [1, 2], wasSkimmed: false },
  { opener: { source: { kind: 'user' } }, turns: [1, 4], wasSkimmed: false },
])('a turn without a step is counted only if it has a prompt: $opener', async ({ opener, turns, wasSkimmed }) => {
  const writer = newSession(makeRng('carrier')).turn()
  for (let count = 0; count < 2; count++) {
    const turn = ++writer.turnNumber
    const inserted = [{ ...writer.message([{ type: 'text', text: 'Open' }]), ...opener }]
    writer.add('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted })
    writer.add('turn/start', { turn })
    writer.add('agent/inbox/spliced', { target: 'next-turn', start: 0, removedCount: 1, inserted: [] })
    writer.add('turn/end', { turn, reason: { kind: 'completed' } })
  }
  const found = await searchBothWays(bytesOf(atVersion(writer.turn(), 0)), 'MKU role:user')
  expect(found.wasSkimmed).toBe(wasSkimmed)
  expect(found.quick).toEqual(found.mended)
  expect(found.quick.value).toMatchObject({ facts: { turns: turns[1] }, hits: turns.map((turn) => ({ turn })) })
})

test('in a damaged log, skimming misses no message that the mender recovers', { timeout: 120_000 }, async () => {
  const markersIn = ({ value }) => (value?.hits ?? []).flatMap(({ text }) => text.match(/MK[UAT][\da-f]{8}/g) ?? [])
  for (const { id, bytes, mustSurvive, expect: outcome } of makeCases({ versions: [0, 4] })) {
    const { quick, mended } = await searchBothWays(bytes, 'MK')
    expect(markersIn(quick), id).toEqual(expect.arrayContaining(markersIn(mended)))
    if (outcome === 'unchanged') expect(markersIn(quick), id).toEqual(expect.arrayContaining(mustSurvive))
  }
})

test('text that another writer has escaped is found', async () => {
  const writer = newV4Session(makeRng('escaped')).turn()
  writer.inject({ kind: 'note' }, '独一无二 Привет')
  const plain = jsonl(rowsOf({ ...writer, version: 4 }))
  const escaped = plain.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
  for (const rows of [plain, escaped]) {
    const { quick } = await searchBothWays(zframe(rows), '一无 ПРИВ')
    expect(quick.value.hits).toMatchObject([{ kind: 'injected', text: '独一无二 Привет' }])
  }
})

test('a signature never rules out a text that matches', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aAbßſsSσςΣİıiIµμ缓存🙂 ') })
  const property = fc.property(text, text, text, fc.boolean(), (before, word, after, isUpper) => {
    const [term, whole] = [isUpper ? word.toUpperCase() : word.toLowerCase(), before + word + after]
    return !parseSearch(`"${term}"`).matches(whole, []) || signatureTest([term])(signatureOf(['other', whole]))
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
  expect(signatureTest(['zebrafish'])(signatureOf(['The zebra and the fish.']))).toBe(false)
})

test('dates are local days, and a wrong one is named', () => {
  const now = new Date(2026, 8, 10, 15)
  expect(parseQuery('x after:2026-09-01 BEFORE:1w', now)).toMatchObject({
    inCards: 'x',
    from: +new Date(2026, 8, 1),
    until: +new Date(2026, 8, 3),
  })
  for (const badDate of ['2026-02-30', '2026-13', '01/02/2026', '7'])
    expect(parseQuery(`after:${badDate}`)).toEqual({ badDate })
  expect(parseQuery('before:each "x project:y"').terms).toEqual(['before:each', 'x project:y'])
})

test('curly quotes make a phrase too', () => {
  expect(parseQuery('“退款 project:x” project:“my shop” "a ” b"').terms).toEqual(['退款 project:x', 'a ” b'])
  expect(splitSessionSearch('project:“my shop”').filters).toEqual({ project: 'my shop' })
})

test('a failed call that no word has found shows its error', () => {
  const parts = ['{"file_path":"nope.ts"}', 'Error: not found'].map((text) => ({ type: 'text', text }))
  expect(hitMaker([])({ parts, isError: true }).text).toBe('Error: not found')
})

test('a project is a name, or a folder with those below it', () => {
  const within = (project) => ['/w/shop', '/w/shop/api', '/w/shop2', 'C:\\W\\Shop'].map(parseQuery(project).isInProject)
  expect(within('project:SHOP')).toEqual([true, false, true, true])
  expect(within('project:/w/shop')).toEqual([true, true, false, true])
  expect(splitSessionSearch(withFilter('a project:old', 'project', '/my work')).filters).toEqual({
    project: '/my work',
  })
})

test('a hit shows its word in context, and cuts no character in half', () => {
  const text = `${'🙂'.repeat(100)}x\n\n \x1b[1;31mNeedle(${'🙂'.repeat(100)}`
  const hit = hitMaker(['needle('])({ parts: [{ type: 'text', text }] })
  expect(hit.text).toMatch(/^…(🙂)+x Needle\((🙂)+…$/u)
  expect(splitterOf('needle( after:1d')(hit.text)[1]).toBe('Needle(')
})
