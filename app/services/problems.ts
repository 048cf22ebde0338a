import { isBeyondRepair } from '../../workers/engine/api/codes.ts'
import type { Verdict } from '../../workers/engine/api/types.ts'

/** Findings that are mere notes do not count. */
export function problemCount({ findings, findingCounts }: Verdict) {
  const codes = new Set(findings.flatMap(({ code, impact }) => (impact === 'none' ? [] : code)))
  return [...codes].reduce((sum, code) => sum + (findingCounts[code] ?? 0), 0)
}

export const isRepairable = ({ health, findings }: Verdict) =>
  health === 'damaged' && findings.some((finding) => finding.impact !== 'none' && !isBeyondRepair(finding))
