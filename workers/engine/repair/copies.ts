// Draws on a session's other files for what it has lost: its older formats, its backups and its parent.
import { EDITED_ID_PREFIX } from '../api/codes.ts'
import type { Hints, NamedFile, Restored } from '../api/types.ts'
import { idOfSessionFolder } from '../format/location.ts'
import { dialectOf, isKnownVersion } from '../format/versions.ts'
import { outcomeOf } from '../refused.ts'
import { writeLog } from '../rewrite/rewrite-log.ts'
import { listingOf } from '../verdict/listing.ts'
import { type Gaps, gapsOf, inheritedTurns, type Outline, outlineOf } from './outline.ts'
import { recoverTurns } from './recover-turns.ts'
import { Refill } from './refill.ts'

interface Copy extends NamedFile {
  outline: Outline
  isParent: boolean
  /** How many of a parent's turns the session is known to have begun with. */
  inherited: number
}

async function outlineIfAny(file: Blob, hints?: Hints) {
  const outcome = await outcomeOf(() => outlineOf(file, hints))
  return outcome.ok && isKnownVersion(outcome.value.header.version) ? outcome.value : undefined
}

async function related(session: Outline | undefined, files: NamedFile[], { sessionFolder }: Hints) {
  const id = session?.header.id ?? idOfSessionFolder(sessionFolder ?? '')
  const copies: Copy[] = []
  // A sound file has lost nothing that a parent could hold. An edited branch's parent holds what the user took out.
  const takesOnlyOwn = session?.mayLackEarlier === false || id.startsWith(EDITED_ID_PREFIX)
  for (const { name, file } of files) {
    if (takesOnlyOwn && ((await listingOf(file)).header?.id ?? id) !== id) continue
    const outline = await outlineIfAny(file, { sessionFolder })
    if (!outline) continue
    if (outline.header.id === id) copies.push({ name, file, outline, isParent: false, inherited: 0 })
    // Any other counts as far as the two are known to agree.
    else if (session && !takesOnlyOwn)
      copies.push({ name, file, outline, isParent: true, inherited: inheritedTurns(session, outline) })
  }
  return copies
}

/** The copy that holds the most of what the session lacks. */
function richest(session: Outline | undefined, copies: Copy[], mayLackEarlier: boolean) {
  const gapsFor = (copy: Copy): Gaps =>
    session
      ? gapsOf(session, copy.outline, { ...copy, mayLackEarlier })
      : { turns: new Set(), twins: new Map(), messages: copy.outline.messages.size }
  const [best] = copies.map((copy) => ({ copy, gaps: gapsFor(copy) })).sort((a, b) => b.gaps.messages - a.gaps.messages)
  return best?.gaps.messages ? best : undefined
}

export async function findFullerCopy(file: Blob, files: NamedFile[], hints: Hints) {
  const session = await outlineIfAny(file, hints)
  const best = richest(session, await related(session, files, hints), session?.mayLackEarlier ?? true)
  return best && { path: best.copy.name, messages: best.gaps.messages, isParent: best.copy.isParent }
}

/** A log of the same id with all that the copies add, or `file` itself if they add nothing. */
export async function withCopies(file: Blob, files: NamedFile[], hints: Hints) {
  const restored: Restored[] = []
  let session = files.length ? await outlineIfAny(file, hints) : undefined
  const mayLackEarlier = session?.mayLackEarlier ?? true
  const copies = await related(session, files, hints)
  const cwd = hints.cwd ?? copies.find(({ isParent }) => !isParent)?.outline.header.cwd
  for (let best; (best = richest(session, copies, mayLackEarlier));) {
    const { copy, gaps } = best
    const lacking = session
    copies.splice(copies.indexOf(copy), 1)
    restored.push({ name: copy.name, messages: gaps.messages, isParent: copy.isParent })
    if (lacking) {
      const dialect = dialectOf(lacking.header.version)
      const recovered = await recoverTurns(copy.file, copy.outline, gaps.turns, dialect)
      const makeTransforms = () => [new Refill(lacking, gaps, recovered, dialect)]
      ;({ file } = await writeLog(file, { makeTransforms }, { hints: { ...hints, cwd }, skims: true }))
    } else ({ file } = copy)
    if (copies.length) session = await outlineOf(file)
  }
  return { file, restored, cwd }
}

/** Whether every message of the one log is also in the other. */
export async function isPartOf(file: Blob, other: Blob) {
  const [part, whole] = [await outlineIfAny(file), await outlineIfAny(other)]
  if (!part || !whole) return false
  return (
    [...part.messages.keys()].every((id) => whole.messages.has(id)) &&
    [...part.replacements].every((id) => whole.replacements.has(id))
  )
}
