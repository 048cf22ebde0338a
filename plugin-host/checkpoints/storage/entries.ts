import type { EntryType, UncoveredReason } from '../types.ts'

/** `hash` names a file's bytes, a link's target or a folder's tree. A folder outside a tree has none. */
export interface Covered {
  type: EntryType
  mode: number
  size: number
  hash: string
  /** The same for as long as it is only renamed. See `idOf`. */
  id?: string
  /** A small file that the ignore rules hide. */
  ignored?: true
}

export interface Uncovered {
  type: 'uncovered'
  reason: UncoveredReason
  /** A file's size and time, so that a change to it can be reported. */
  mark?: string
  id?: string
}

export type Entry = Covered | Uncovered

/** `null` is a path proved absent, which an uncovered one is not. */
export type State = Covered | null

export interface Change<Side = State> {
  path: string
  from: Side
  to: Side
}

export const uncovered = (reason: UncoveredReason, mark?: string, id?: string): Uncovered => ({
  type: 'uncovered',
  reason,
  mark,
  id,
})

export const folderEntry = (mode: number, hash = '', id?: string): Covered => ({
  type: 'folder',
  mode,
  size: 0,
  hash,
  id,
})

/** Stands, in a restore, for an uncovered path that is renamed. */
export const carriedEntry = (id: string): Covered => ({ type: 'carried', mode: 0, size: 0, hash: id })

export const isCarried = (entry: Entry | null | undefined) => entry?.type === 'carried'

export const isFile = (entry: Entry | null | undefined): entry is Covered & { type: 'file' } => entry?.type === 'file'

export const isFolder = (entry: Entry | null | undefined) => entry?.type === 'folder'

export const isUncovered = (entry: Entry | null | undefined): entry is Uncovered => entry?.type === 'uncovered'

/** Modes aside. What a folder holds is not part of it: those are paths of their own. */
export const sameContent = (a: State, b: State) => a?.type === b?.type && (isFolder(a) || a?.hash === b?.hash)

export function sameEntry(a: Entry | null, b: Entry | null) {
  if (!isUncovered(a) && !isUncovered(b)) return sameContent(a, b) && a?.mode === b?.mode
  return isUncovered(a) && isUncovered(b) && a.reason === b.reason && a.mark === b.mark
}

/** The objects that hold these entries' bytes. */
export const contentHashes = (entries: (Entry | null | undefined)[]) =>
  entries.flatMap((entry) => (entry?.type === 'file' || entry?.type === 'link' ? [entry.hash] : []))

export const reversed = <Item extends { from: unknown; to: unknown }>(item: Item): Item => ({
  ...item,
  from: item.to,
  to: item.from,
})

export const kindOf = ({ from, to }: Change) => (!to ? 'delete' : from ? 'modify' : 'create')
