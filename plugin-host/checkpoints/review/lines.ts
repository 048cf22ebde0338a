// The lines in which two states of a file differ.
import { diffArrays } from 'diff'
import { MAX_DIFF_BYTES, MAX_DIFF_MS } from '../plan/differences.ts'
import { isBinary, linesOf } from '../plan/merge-text.ts'
import type { State } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'

/** The old lines from `oldStart` up to `oldEnd` become the new ones from `newStart` up to `newEnd`. All count from 0. */
export interface Edit {
  oldStart: number
  oldEnd: number
  newStart: number
  newEnd: number
}

export const bytesIn = (objects: Objects, state: State) => (state ? objects.get(state.hash) : Buffer.alloc(0))

/** Each with its line ending, or else why there are none to show. */
export function linesIn(objects: Objects, state: State): string[] | 'binary' | 'too-large' {
  if ((state?.size ?? 0) > MAX_DIFF_BYTES) return 'too-large'
  const bytes = bytesIn(objects, state)
  return isBinary(bytes) ? 'binary' : linesOf(bytes)
}

/** Where the search takes too long, all from the first changed line to the last is one edit. */
export function editsBetween(old: string[], next: string[]): Edit[] {
  let [start, oldEnd, newEnd] = [0, old.length, next.length]
  while (start < oldEnd && start < newEnd && old[start] === next[start]) start++
  while (start < oldEnd && start < newEnd && old[oldEnd - 1] === next[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1]
  if (start === oldEnd && start === newEnd) return []
  const [removed, added] = [old.slice(start, oldEnd), next.slice(start, newEnd)]
  const runs = !new Set(removed).isDisjointFrom(new Set(added)) && diffArrays(removed, added, { timeout: MAX_DIFF_MS })
  if (!runs) return [{ oldStart: start, oldEnd, newStart: start, newEnd }]

  const edits: Edit[] = []
  let [oldAt, newAt] = [start, start]
  let open: Edit | undefined
  for (const run of runs) {
    if (!run.added && !run.removed) open = undefined
    else if (!open) edits.push((open = { oldStart: oldAt, oldEnd: oldAt, newStart: newAt, newEnd: newAt }))
    if (!run.added) oldAt += run.count
    if (!run.removed) newAt += run.count
    if (open) [open.oldEnd, open.newEnd] = [oldAt, newAt]
  }
  return edits
}

/** The old items after these edits, with what `added` gives in the place of each. */
export function afterEdits<Item>(old: Item[], edits: Edit[], added: (edit: Edit) => Item[]) {
  const pieces = edits.flatMap((edit, at) => [old.slice(edits[at - 1]?.oldEnd ?? 0, edit.oldStart), added(edit)])
  return [...pieces, old.slice(edits.at(-1)?.oldEnd ?? 0)].flatMap((items) => items)
}
