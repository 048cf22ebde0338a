// DSH ties a subagent to its parent by both ids: the subagent's header names one, and the parent's log the other.
import type { SessionRow } from '../api/folder.ts'
import type { Examined } from './examine.ts'

/** Marks the sessions whose id a repair must keep, and tells a subagent what its lost header said. */
export function markLinks(examined: Examined[]) {
  const logs = examined.flatMap(({ row, started, header = row.header }) =>
    header && !row.sameIdAs ? { row, started, header } : [],
  )
  const origins = new Map<string, SessionRow['lostOrigin']>()
  for (const { header, started } of logs) {
    const child = { origin: 'subagent', parentSession: header.id, delegationDepth: header.delegationDepth + 1 }
    for (const { childId, childCreatedAt } of started) origins.set(childId, { ...child, createdAt: childCreatedAt })
  }
  const linked = new Set<string | undefined>()
  for (const { row, header } of logs) {
    if (header.origin !== 'subagent') row.lostOrigin = origins.get(header.id)
    const { origin, parentSession } = { ...header, ...row.lostOrigin }
    if (origin === 'subagent') linked.add(header.id).add(parentSession)
  }
  for (const { row, header } of logs) if (linked.has(header.id)) row.keepsId = true
}
