import type { AttemptNode } from '../../../plugin-host/protocol/attempts.ts'

export interface TreeRow extends AttemptNode {
  /** By age, from 1. */
  number: number
  parentNumber?: number
  depth: number
}

/**
 * The attempts in reading order, from `nodes` with the oldest first. An attempt at the very turn at which its parent
 * began stands beside that, as in the pager. So a long run of retries is a list, and not a staircase.
 */
export function rowsOf(nodes: AttemptNode[]): TreeRow[] {
  const numbers = new Map(nodes.map(({ sessionId }, at) => [sessionId, at + 1]))
  const byId = new Map(nodes.map((node) => [node.sessionId, node]))
  function trunkOf({ parentId, turn }: AttemptNode): string | undefined {
    const parent = byId.get(parentId ?? '')
    return parent?.parentId !== undefined && parent.turn >= turn ? trunkOf({ ...parent, turn }) : parent?.sessionId
  }
  const children = Map.groupBy(nodes, trunkOf)
  const below = (trunk: string | undefined, depth: number): TreeRow[] =>
    (children.get(trunk) ?? []).flatMap((node) => [
      { ...node, depth, number: numbers.get(node.sessionId) ?? 0, parentNumber: numbers.get(node.parentId ?? '') },
      ...below(node.sessionId, depth + 1),
    ])
  return below(undefined, 0)
}
