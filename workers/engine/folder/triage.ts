// What each checked log needs, and how urgently.
import { IMPACTS, isBeyondRepair } from '../api/codes.ts'
import type { RepairStep, SessionRow } from '../api/folder.ts'

export function stepOf(row: SessionRow): RepairStep[] {
  const { path, health, header, donor, blocksStartup, isRedundant, repairedAs, impact, findings } = row
  // A browser cannot rename a folder.
  if ('not-a-file' in row.findingCounts) return []
  const faults = findings.filter((finding) => finding.impact !== 'none' && !isBeyondRepair(finding))
  const isNeeded = faults.length > 0 || donor !== undefined
  const isWanted = isNeeded || row.needsCwd === true || row.missingAttachments.length > 0
  const canWrite = health === 'unreadable' ? donor !== undefined : health !== 'unsupported'
  const writes = canWrite && !isRedundant && !repairedAs && isWanted
  if (!writes && !blocksStartup) return []
  const isSubagent = header?.origin === 'subagent'
  const isOptional =
    !isNeeded || (!donor && (impact === 'risk' || (isSubagent && faults.every(({ code }) => code === 'descriptor'))))
  // An original that cannot be used would go on showing in DSH under the session's title.
  const isUseless = IMPACTS.indexOf(impact) <= IMPACTS.indexOf('continue')
  const setsAside = blocksStartup || isUseless || row.keepsId === true
  return [{ path, writes, setsAside, isOptional: isOptional && !blocksStartup }]
}

/** Lower is worse. */
export function severityOf({ blocksStartup, repairedAs, health, needsCwd, impact }: SessionRow) {
  if (repairedAs && !blocksStartup) return IMPACTS.length
  return health === 'healthy' && !needsCwd ? IMPACTS.length + 1 : IMPACTS.indexOf(impact)
}
