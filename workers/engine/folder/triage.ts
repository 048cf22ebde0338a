// What each checked log needs, and how urgently.
import { type FindingCode, FINDINGS, IMPACTS } from '../api/codes.ts'
import type { RepairStep, SessionRow } from '../api/folder.ts'

export function stepOf(row: SessionRow): RepairStep[] {
  const { path, health, header, donor, blocksStartup, isRedundant, repairedAs, findingCounts } = row
  const canWrite = health === 'unreadable' ? donor !== undefined : health !== 'unsupported'
  const writes = canWrite && !isRedundant && !repairedAs && (health !== 'healthy' || row.needsCwd === true)
  if (!writes && !blocksStartup) return []
  const faults = (Object.keys(findingCounts) as FindingCode[]).filter((code) => FINDINGS[code].impact !== 'none')
  // The first DSH writes every subagent's descriptor that way, and its parent would not know a copy.
  const isAsWritten = faults.every((code) => code === 'descriptor' && header?.origin === 'subagent')
  return [
    { path, writes, setsAside: blocksStartup, isOptional: isAsWritten && !blocksStartup && !row.misplaced && !donor },
  ]
}

/** Lower is worse. */
export function severityOf(row: SessionRow) {
  if (row.blocksStartup) return -1
  if (row.repairedAs) return IMPACTS.length + 1
  if (row.health === 'healthy' && !row.needsCwd) return IMPACTS.length + 2
  const impacts = (Object.keys(row.findingCounts) as FindingCode[]).map((code) =>
    IMPACTS.indexOf(FINDINGS[code].impact),
  )
  return Math.min(row.health === 'unreadable' ? 0 : IMPACTS.length, ...impacts)
}
