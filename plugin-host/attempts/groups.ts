// Which sessions are attempts at the same turn.
import type { Attempt, AttemptGroup } from '../protocol/attempts.ts'
import type { Branch } from './lineage.ts'

type Branches = ReadonlyMap<string, Branch>

/** The session in which the given session's `turn` first ran. */
function authorOf(branches: Branches, sessionId: string, turn: number) {
  let author = sessionId
  for (let branch = branches.get(author); branch && branch.turn > turn; branch = branches.get(author))
    author = branch.parentId
  return author
}

/** The first session of the family, and then its branches from the oldest. */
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

/** Where several sessions went on from one attempt, the newest that is not archived stands for it. */
export function groupsOf(branches: Branches, sessionId: string, archived: ReadonlySet<string>): AttemptGroup[] {
  const family = familyOf(branches, sessionId)
  const turns = new Set(family.flatMap((member) => branches.get(member)?.turn ?? []))

  function groupAt(turn: number) {
    const attempts = [...variantsAt(branches, family, sessionId, turn)].map(([author, members]): Attempt => {
      const shown = members.includes(sessionId)
        ? sessionId
        : (members.findLast((member) => !archived.has(member)) ?? members.at(-1) ?? author)
      const branch = branches.get(author)
      return { sessionId: shown, kind: branch?.turn === turn ? branch.kind : 'original', archived: archived.has(shown) }
    })
    return { turn, attempts }
  }
  return [...turns].map(groupAt).filter(({ attempts }) => attempts.length > 1)
}
