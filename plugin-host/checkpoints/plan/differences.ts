import { structuredPatch } from 'diff'
import { byPath } from '../paths.ts'
import { type Change, isFolder, kindOf, sameContent, type State } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { Diff, Difference } from '../types.ts'
import { isBinary } from './merge-text.ts'

export const MAX_DIFF_BYTES = 2 * 1024 * 1024
export const MAX_DIFF_MS = 1000
/** Once a preview has spent this on diffs, the rest wait until they are asked for. */
const PREVIEW_BYTES = 8 * 1024 * 1024
const PREVIEW_MS = 1000

const KINDS = ['delete', 'modify', 'create']

export const deletionsFirst = (a: Difference & { path: string }, b: Difference & { path: string }) =>
  KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || byPath(a, b)

const NO_DIFF: Diff = { hunks: [], added: 0, removed: 0 }

/** A file that is created or deleted needs no search for common lines. */
function wholeFile(sign: '+' | '-', text: string) {
  const lines = text.replace(/\n$/, '').split('\n')
  const [oldLines, newLines] = sign === '-' ? [lines.length, 0] : [0, lines.length]
  const ending = text.endsWith('\n') ? [] : ['\\ No newline at end of file']
  return [{ oldStart: 1, oldLines, newStart: 1, newLines, lines: [...lines.map((line) => sign + line), ...ending] }]
}

/** Undefined if it takes too long. */
export function hunksOf(old: string, next: string) {
  if (old === next) return []
  if (!old) return wholeFile('+', next)
  if (!next) return wholeFile('-', old)
  return structuredPatch('', '', old, next, undefined, undefined, { context: 3, timeout: MAX_DIFF_MS })?.hunks
}

export function diffOf(objects: Objects, { from, to }: Change): Diff {
  if (sameContent(from, to)) return NO_DIFF
  if (Math.max(from?.size ?? 0, to?.size ?? 0) > MAX_DIFF_BYTES) return { omitted: 'too-large' }
  const read = (state: State) => (!state || isFolder(state) ? Buffer.alloc(0) : objects.get(state.hash))
  const [old, next] = [read(from), read(to)]
  if (isBinary(old) || isBinary(next)) return { omitted: 'binary' }
  // Compared as bytes: read as UTF-8, all the letters of another encoding would look alike.
  const hunks = hunksOf(old.toString('latin1'), next.toString('latin1'))
  if (!hunks) return { omitted: 'too-large' }
  for (const hunk of hunks) hunk.lines = Buffer.from(hunk.lines.join('\n'), 'latin1').toString().split('\n')
  const count = (sign: string) => hunks.flatMap(({ lines }) => lines).filter((line) => line.startsWith(sign)).length
  return { hunks, added: count('+'), removed: count('-') }
}

export const sideOf = (state: State) => state && { type: state.type, mode: state.mode, size: state.size }

/** Describes the changes of one preview. */
export function describer(objects: Objects) {
  const deadline = Date.now() + PREVIEW_MS
  let bytes = 0
  return (change: Change): Difference => {
    const deferred = bytes > PREVIEW_BYTES || Date.now() > deadline
    const diff: Diff = deferred ? { omitted: 'deferred' } : diffOf(objects, change)
    if ('hunks' in diff) bytes += (change.from?.size ?? 0) + (change.to?.size ?? 0)
    return { kind: kindOf(change), from: sideOf(change.from), to: sideOf(change.to), diff }
  }
}
