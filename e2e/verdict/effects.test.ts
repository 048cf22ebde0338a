// Holds each verdict, and each error that it quotes, to what the two real DSHs do with the same bytes.
import { beforeAll, expect, test } from 'vitest'
import { diagnoseLog, startEngine } from '../../workers/engine/index.ts'
import { KINDS, makeCases } from '../support/corpus/cases.ts'
import { bytesOf, fileName } from '../support/corpus/storage.ts'
import { type Seen, seenBy } from './real-stores.ts'
import { ODD_CONTENT, sessionWith } from './stuck-logs.ts'

const seed = process.env.FORGE_SEED ?? 2
/** Formats 1 and 2 take the same way through DSH 0.2 as format 0. */
const versions = process.env.FORGE_SEED ? [0, 1, 2, 3, 4] : [0, 3, 4]
/** A store does not show these. stuck.spec.ts gives them to a running DSH. */
const ONLY_WHEN_RUNNING = ['preset-retired', 'empty-message', 'reasoning-only', 'misplaced-block']

beforeAll(() => startEngine())

/** The impacts that are true of what a DSH did. */
function trueImpacts({ outcome, problems, healed }: Seen, later: Seen, codes: string[]) {
  if (outcome !== 'loads') return [outcome]
  const blocks = problems.some((problem) => /^(request|resume)/.test(problem))
  const isHealedCut = healed || problems.some((problem) => problem.startsWith('rows'))
  const isSilent = codes.some((code) => ONLY_WHEN_RUNNING.includes(code))
  // DSH 0.2 sends {} for arguments that are not JSON, and moves a result up to its call. Both leave out a
  // call outside a reply.
  const isSpared = codes.some((code) => ['arguments-not-json', 'result-separated', 'misplaced-block'].includes(code))
  return [
    ...(problems.length || isSilent ? ['continue'] : []),
    ...(isHealedCut ? ['loss'] : []),
    ...(later.outcome !== 'loads' && !blocks ? ['upgrade'] : []),
    ...(later.outcome === 'loads' && (!problems.length || isSpared) ? ['risk', 'none'] : []),
  ]
}

async function expectTrue(id: string, version: number, log: { name: string; bytes: Buffer }) {
  const later = await seenBy('0.2', log)
  const quotes = []
  for (const release of version || /\.v\d/.test(log.name) ? ['0.2'] : ['0.1', '0.2']) {
    const seen = release === '0.2' ? later : await seenBy(release, log)
    const { value: verdict } = await diagnoseLog(new Blob([log.bytes]), { hints: { fileName: log.name, release } })
    const codes = Object.keys(verdict.findingCounts)
    const label = `${id} in ${release} (${codes.join()}): ${seen.error ?? seen.problems?.[0]}`
    expect.soft(trueImpacts(seen, later, codes), label).toContain(verdict.impact)
    if (release === '0.1') expect.soft(verdict.failsUpgrade, label).toBe(later.outcome !== 'loads')
    for (const { impact, dshError } of verdict.findings.filter(({ dshError }) => dshError)) {
      expect.soft((impact === 'upgrade' ? later : seen).error ?? '', label).toContain(dshError)
      quotes.push(dshError)
    }
  }
  return quotes
}

/** A zip is never in a sessions folder, and a name that is not DSH's is never read. */
const isStored = ({ name, expect }) => expect !== 'refuse' && /^session(\.v\d)?\.jsonl(\.zstd)?$/.test(name)

test.each(KINDS)('what is said of %s is what DSH does', async (kind) => {
  for (const damaged of makeCases({ only: [kind], versions, seed }))
    if (isStored(damaged)) await expectTrue(damaged.id, damaged.version, damaged)
})

test('a lost insert and a lost removal that cancel out do not stop a session', async () => {
  const [damaged] = makeCases({ only: ['queueRowsLostWhileBusy'], versions: [4], seed: '7' })
  await expectTrue(damaged.id, 4, damaged)
  expect((await diagnoseLog(new Blob([damaged.bytes]))).value.impact).toBe('risk')
})

test.each(Object.keys(ODD_CONTENT))('what is said of %s is what DSH does', async (kind) => {
  for (const version of [0, 4])
    await expectTrue(`${kind}.v${version}`, version, {
      name: fileName(version),
      bytes: bytesOf(sessionWith(kind, version)),
    })
})

test.each([
  ['twoWritersDiverge', [/at line \d+ \(expected \d+, got \d+\)$/, /^has seq gap \(expected \d+, got \d+\)$/]],
  ['zeroedMiddle', [/magic at byte \d+$/, /magic at byte \d+$/]],
  ['singleFrame', [/first frame is not exactly one header line$/]],
  ['danglingToolCall', [/leaves unresolved tool call call_\w+$/]],
])('the error for %s is quoted with its numbers', async (kind, quotes) => {
  const [damaged] = makeCases({ only: [kind], seed })
  expect(await expectTrue(kind, 0, damaged)).toEqual(quotes.map((quote) => expect.stringMatching(quote)))
})
