// A file's work as hunks, each with the changes that wrote it.
import { hash } from 'node:crypto'
import { bytesOf } from '../plan/merge-text.ts'
import type { State } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { Hunk } from '../types.ts'
import { type Part, partsOf, type Sides } from './file-work.ts'
import { afterEdits, type Edit, editsBetween, linesIn } from './lines.ts'

const CONTEXT = 3

export interface FoundHunk<Item extends Sides> {
  id: string
  edit: Edit
  shown: Hunk
  authors: Item[]
}

export interface DiffedPart<Item extends Sides> extends Part<Item> {
  hunks: FoundHunk<Item>[]
  /** The part's end, had it made only these of its hunks. */
  withOnly: (kept: FoundHunk<Item>[]) => State
}

/** Which change removed each of the first lines, and which wrote each of the last. */
function blame(objects: Objects, changes: Sides[], first: string[]) {
  const removers: (Sides | undefined)[] = []
  let lines = first
  let origins: (Sides | number)[] = first.map((_, at) => at)
  for (const change of changes) {
    const next = linesIn(objects, change.to)
    if (typeof next === 'string') return undefined
    const edits = editsBetween(lines, next)
    for (const { oldStart, oldEnd } of edits)
      for (const origin of origins.slice(oldStart, oldEnd)) if (typeof origin === 'number') removers[origin] = change
    origins = afterEdits(origins, edits, ({ newStart, newEnd }) => new Array<Sides>(newEnd - newStart).fill(change))
    lines = next
  }
  return ({ oldStart, oldEnd, newStart, newEnd }: Edit) =>
    new Set<unknown>([...removers.slice(oldStart, oldEnd), ...origins.slice(newStart, newEnd)])
}

const signed = (sign: string, lines: string[]) =>
  lines.flatMap((line) => {
    const text = sign + bytesOf([line]).toString()
    return text.endsWith('\n') ? [text.slice(0, -1)] : [text, '\\']
  })

/** Unchanged lines between two hunks go to the first, as far as it takes them. */
function shownHunk(old: string[], next: string[], edit: Edit, [previous, following]: (Edit | undefined)[]): Hunk {
  const { oldStart, oldEnd, newStart, newEnd } = edit
  const above = old.slice(Math.max(oldStart - CONTEXT, previous ? previous.oldEnd + CONTEXT : 0), oldStart)
  const below = old.slice(oldEnd, Math.min(oldEnd + CONTEXT, following?.oldStart ?? Infinity))
  const around = above.length + below.length
  return {
    oldStart: oldStart - above.length + 1,
    oldLines: oldEnd - oldStart + around,
    newStart: newStart - above.length + 1,
    newLines: newEnd - newStart + around,
    lines: [
      ...signed(' ', above),
      ...signed('-', old.slice(oldStart, oldEnd)),
      ...signed('+', next.slice(newStart, newEnd)),
      ...signed(' ', below),
    ],
  }
}

/** A part that is binary or too large has no hunks. */
export function diffedParts<Item extends Sides>(objects: Objects, changes: Item[]) {
  const seen = new Map<string, number>()
  /** Equal hunks are counted for each call apart, since a range of turns may leave other calls out. */
  function idOf(removed: string[], added: string[], author?: Item) {
    const digest = hash('sha256', [removed.join(''), added.join(''), author?.step?.started].join('\0')).slice(0, 16)
    seen.set(digest, (seen.get(digest) ?? 0) + 1)
    return `${digest}-${seen.get(digest) ?? 0}`
  }

  return partsOf(changes).map((part): DiffedPart<Item> => {
    const [old, next] = [linesIn(objects, part.from), linesIn(objects, part.to)]
    if (typeof old === 'string' || typeof next === 'string') return { ...part, hunks: [], withOnly: () => part.to }
    const edits = editsBetween(old, next)
    const writersOf = part.changes.length > 1 ? blame(objects, part.changes, old) : undefined
    const hunks = edits.map((edit, at) => {
      const writers = writersOf?.(edit)
      const known = part.changes.filter((change) => writers?.has(change))
      const authors = known.length > 0 ? known : part.changes
      return {
        id: idOf(old.slice(edit.oldStart, edit.oldEnd), next.slice(edit.newStart, edit.newEnd), authors.at(-1)),
        edit,
        shown: shownHunk(old, next, edit, [edits[at - 1], edits[at + 1]]),
        authors,
      }
    })
    function withOnly(kept: FoundHunk<Item>[]) {
      if (kept.length === hunks.length) return part.to
      // A file that is made, deleted or replaced by a link goes as a whole.
      if (!part.to || part.from?.type !== part.to.type) return part.from
      const edits = kept.map(({ edit }) => edit)
      const bytes = bytesOf(
        afterEdits(old as string[], edits, (edit) => (next as string[]).slice(edit.newStart, edit.newEnd)),
      )
      return { ...part.to, size: bytes.length, hash: objects.put(bytes) }
    }
    return { ...part, hunks, withOnly }
  })
}
