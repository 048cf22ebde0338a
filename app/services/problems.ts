import { FINDINGS, type FindingCode, IMPACTS } from '../../workers/engine/api/codes.ts'
import type { LogSummary } from '../../workers/engine/api/types.ts'

type Counted = Pick<LogSummary, 'findingCounts'>

const countsOf = ({ findingCounts }: Counted) => Object.entries(findingCounts) as [FindingCode, number][]

/** Findings that are mere notes do not count. */
export const problemCount = (summary: LogSummary) =>
  countsOf(summary).reduce((sum, [code, count]) => sum + (FINDINGS[code].impact === 'none' ? 0 : count), 0)

export const worstImpact = (summary: Counted) =>
  IMPACTS.find((impact) => countsOf(summary).some(([code]) => FINDINGS[code].impact === impact)) ?? 'none'
