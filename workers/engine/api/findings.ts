// How findings are read, wherever they are shown.
import { type FindingCode, IMPACTS } from './codes.ts'
import { FINDING_TEXTS } from './finding-texts.ts'
import type { Finding } from './types.ts'

const HOLES: FindingCode[] = [
  'seq-gap',
  'frame-lost',
  'row-broken',
  'zero-fill',
  'junk-bytes',
  'invalid-event',
  'header-lost',
]

/** Whether messages may be missing from before the log's end. */
export const mayHaveLost = (counts: Partial<Record<FindingCode, number>>) => HOLES.some((code) => code in counts)

const rankOf = ({ impact, dshError }: Finding) => 2 * IMPACTS.indexOf(impact) + Number(!dshError)

/** The findings of each code. The worst come first, and among equals the one that DSH names, then the file's order. */
export function groupedByCode(findings: Finding[]) {
  const groups = new Map<string, [Finding, ...Finding[]]>()
  for (const finding of findings.toSorted((a, b) => rankOf(a) - rankOf(b)))
    if (!groups.get(finding.code)?.push(finding)) groups.set(finding.code, [finding])
  return [...groups.values()]
}

/** One finding of each code whose repair may lose something. */
export const lossesIn = (findings: Finding[]) =>
  groupedByCode(findings).flatMap(([first]) => (FINDING_TEXTS[first.code].lost ? first : []))
