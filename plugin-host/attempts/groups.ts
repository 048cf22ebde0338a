// Which sessions are attempts at the same turn.
import type { Attempt, AttemptGroup, AttemptNode } from '../protocol/attempts.ts'
import type { Branch, Lineage } from './lineage.ts'

type Branches = ReadonlyMap<string, Branch>

/** The session in which the given session's `turn` first ran. */
function authorOf(branches: Branches, sessionId: string, turn: number) {
  let author = sessionId
  for (let branch = branches.get(author); branch && branch.turn > turn; branch = branches.get(author))
    author = branch.parentId
  return author
}

/** The records of the session and of each branch that it descends from, nearest first. */
function ancestryOf(branches: Branches, sessionId: string) {
  const ancestry: Branch[] = []
  for (let branch = branches.get(sessionId); branch; branch = branches.get(branch.parentId)) ancestry.push(branch)
  return ancestry
}

export const descendsFrom = (branches: Branches, sessionId: string, ancestorId: string) =>
  ancestryOf(branches, sessionId).some(({ parentId }) => parentId === ancestorId)

/** All that descend from one first session, oldest first. Those that were split off still share its workspace. */
export function familyOf(branches: Branches, sessionId: string) {
  const root = authorOf(branches, sessionId, -1)
  const members = [...branches.values()].filter(
    (branch) => !branch.withdrawn && authorOf(branches, branch.sessionId, -1) === root,
  )
  return [root, ...members.sort((a, b) => a.createdAt - b.createdAt).map((branch) => branch.sessionId)]
}

/** The sessions that share all turns before `turn` with this one, by the author of their `turn`. */
export function variantsAt(branches: Branches, family: string[], sessionId: string, turn: number) {
  const trunk = authorOf(branches, sessionId, turn - 1)
  const variants = new Map<string, string[]>()
  for (const member of family.filter((each) => authorOf(branches, each, turn - 1) === trunk)) {
    const author = authorOf(branches, member, turn)
    variants.set(author, [...(variants.get(author) ?? []), member])
  }
  return variants
}

/** The pagers of one of `attempts`. Where several went on the same way from a turn, the one shown last stands for them. */
export function groupsOf(
  { branches, marks }: Pick<Lineage, 'branches' | 'marks'>,
  attempts: string[],
  sessionId: string,
  archived: ReadonlySet<string>,
): AttemptGroup[] {
  // Two attempts may have parted in a branch that has been deleted since.
  const turns = new Set(attempts.flatMap((id) => ancestryOf(branches, id).map(({ turn }) => turn)))
  const shownAt = (id: string) => marks.get(id)?.shownAt ?? 0

  function groupAt(turn: number) {
    const ways = [...variantsAt(branches, attempts, sessionId, turn)].map(([author, members]): Attempt => {
      const byUse = members.toSorted((a, b) => shownAt(a) - shownAt(b))
      const shown = members.includes(sessionId)
        ? sessionId
        : (byUse.findLast((member) => !archived.has(member)) ?? byUse.at(-1) ?? author)
      const branch = branches.get(author)
      return { sessionId: shown, kind: branch?.turn === turn ? branch.kind : 'original', archived: archived.has(shown) }
    })
    return { turn, attempts: ways }
  }
  return [...turns]
    .sort((a, b) => a - b)
    .map(groupAt)
    .filter((group) => group.attempts.length > 1)
}

/** Each attempt below the nearest one that it descends from. */
export function treeOf(branches: Branches, attempts: string[]): AttemptNode[] {
  return attempts.map((sessionId) => {
    const ancestry = ancestryOf(branches, sessionId)
    const steps = ancestry.findIndex(({ parentId }) => attempts.includes(parentId)) + 1
    const { kind = 'original', createdAt } = branches.get(sessionId) ?? {}
    const turn = steps > 0 ? Math.min(...ancestry.slice(0, steps).map((branch) => branch.turn)) : 1
    return { sessionId, parentId: ancestry[steps - 1]?.parentId, kind, turn, createdAt }
  })
}
