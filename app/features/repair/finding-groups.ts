import { FINDINGS, type FindingCode, IMPACTS } from '../../../workers/engine/api/codes.ts'
import { FINDING_TEXTS } from '../../../workers/engine/api/texts.ts'
import type { Finding, LogSummary } from '../../../workers/engine/api/types.ts'

export const SEVERITY_TONES = { losing: 'tone-bad', mendable: 'tone-warn', note: 'tone-quiet' }

/** The findings of one code. */
export interface FindingGroup {
  code: FindingCode
  /** Its place in the report, from 1. */
  number: number
  severity: keyof typeof SEVERITY_TONES
  findings: Finding[]
  unlisted: number
}

function severityOf(code: FindingCode) {
  if (FINDINGS[code].impact === 'none') return 'note'
  return FINDING_TEXTS[code].lost ? 'losing' : 'mendable'
}

/** Worst first, and otherwise in file order. */
export function groupFindings({ findings, findingCounts }: LogSummary): FindingGroup[] {
  const rank = (code: FindingCode) => IMPACTS.indexOf(FINDINGS[code].impact)
  return [...Map.groupBy(findings, ({ code }) => code)]
    .sort(([a], [b]) => rank(a) - rank(b))
    .map(([code, listed], at) => ({
      code,
      number: at + 1,
      severity: severityOf(code),
      findings: listed,
      unlisted: (findingCounts[code] ?? listed.length) - listed.length,
    }))
}
