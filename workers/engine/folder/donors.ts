// Finds, among older generations, backups and the parent, the file that holds most of what a session has lost.
import type { FindingCode } from '../api/codes.ts'
import type { Donor, SessionRow } from '../api/folder.ts'
import type { Hints } from '../api/types.ts'
import type { Dialect } from '../format/dialect.ts'
import { dialectOf } from '../format/versions.ts'
import { outcomeOf } from '../limits.ts'
import type { Folder } from './folder.ts'
import { liftTurns } from './lift.ts'
import { gapsOf, outlineOf } from './outline.ts'
import { Refill } from './refill.ts'

const LOSSES: FindingCode[] = [
  'seq-gap',
  'frame-lost',
  'row-broken',
  'zero-fill',
  'junk-bytes',
  'invalid-event',
  'header-lost',
]

export const mayLackEarlier = ({ findingCounts }: SessionRow) => LOSSES.some((code) => code in findingCounts)

const outlineAt = async (folder: Folder, path: string, hints?: Hints) => {
  const outcome = await outcomeOf(async () => outlineOf(await folder.read(path), hints))
  return outcome.ok ? outcome.value : undefined
}

export async function findDonor(folder: Folder, row: SessionRow, hints: Hints, copies: string[], parent?: string) {
  const session = await outlineAt(folder, row.path, hints)
  let best: Donor | undefined
  for (const path of parent ? [...copies, parent] : copies) {
    const isParent = path === parent
    const donor = await outlineAt(folder, path, { ...hints, fileName: undefined })
    if (!donor || (!isParent && session && donor.header.id !== session.header.id)) continue
    const messages = session
      ? gapsOf(session, donor, { isParent, mayLackEarlier: mayLackEarlier(row) }).messages
      : donor.messages.size
    if (messages > (best?.messages ?? 0)) best = { path, messages, isParent }
  }
  return best
}

/** Whether every message of the log at `path` is also in the one at `otherPath`. */
export async function isPartOf(folder: Folder, path: string, otherPath: string) {
  const [part, whole] = [await outlineAt(folder, path), await outlineAt(folder, otherPath)]
  if (!part || !whole) return false
  return (
    [...part.messages.keys()].every((id) => whole.messages.has(id)) &&
    [...part.replacements].every((id) => whole.replacements.has(id))
  )
}

export async function refillFrom(folder: Folder, row: SessionRow, { path, isParent }: Donor, file: Blob, hints: Hints) {
  const other = await folder.read(path)
  const [session, donor] = [await outlineOf(file, hints), await outlineOf(other)]
  const gaps = gapsOf(session, donor, { isParent, mayLackEarlier: mayLackEarlier(row) })
  const lifted = await liftTurns(other, donor, gaps.turns, dialectOf(session.header.version))
  return (dialect: Dialect) => new Refill(session, gaps, lifted, dialect)
}
