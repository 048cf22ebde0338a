import type { FindingCode } from '../../../workers/engine/api/codes.ts'
import { FINDING_TEXTS } from '../../../workers/engine/api/finding-texts.ts'
import { groupedByCode } from '../../../workers/engine/api/findings.ts'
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

function severityOf({ code, impact }: Finding) {
  if (impact === 'none') return 'note'
  return FINDING_TEXTS[code].lost ? 'losing' : 'mendable'
}

export const groupFindings = ({ findings, findingCounts }: LogSummary): FindingGroup[] =>
  groupedByCode(findings).map((listed, at) => ({
    code: listed[0].code,
    number: at + 1,
    severity: severityOf(listed[0]),
    findings: listed,
    unlisted: (findingCounts[listed[0].code] ?? listed.length) - listed.length,
  }))
