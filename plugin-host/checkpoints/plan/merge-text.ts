import { runInNewContext } from 'node:vm'
import { diff3Merge, diffIndices } from 'node-diff3'
import { hasCode } from '../../reason.ts'
import type { Conflict } from '../types.ts'

const MAX_LOCATE_MS = 3000

export const isBinary = (bytes: Buffer) => bytes.includes(0)

/** Latin-1 maps each byte to one character and back, so any encoding and any line ending passes through. */
export const linesOf = (bytes: Buffer): string[] => bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? []
export const bytesOf = (lines: string[]) => Buffer.from(lines.join(''), 'latin1')

/** diff3 also reports changes that merely touch, such as a line added below an edited one. Those can both be made. */
function mergeNeighbours(current: string[], base: string[], checkpoint: string[]) {
  const edits = [...diffIndices(base, current), ...diffIndices(base, checkpoint)]
    .map(({ buffer1: [start, length], buffer2Content }) => ({ start, end: start + length, lines: buffer2Content }))
    .sort((a, b) => a.start - b.start || a.end - b.end)
  const parts: string[][] = []
  let done = 0
  for (const [index, { start, end, lines }] of edits.entries()) {
    const previous = edits[index - 1]
    const insertsAtSamePlace = previous?.start === end
    // Lines added beside a change may be that same change, made twice and aligned differently.
    const repeatsNeighbour =
      previous?.end === start && lines.some((line) => line.trim() && previous.lines.includes(line))
    if (start < done || insertsAtSamePlace || repeatsNeighbour) return undefined
    parts.push(base.slice(done, start), lines)
    done = end
  }
  const merged = [...parts, base.slice(done)].flat()
  return merged.slice(0, -1).every((line) => line.endsWith('\n')) ? merged : undefined
}

/** Makes in `current` the change from `base` to `checkpoint`. Where they clash, the bytes follow the checkpoint. */
export function mergeText(current: Buffer, base: Buffer, checkpoint: Buffer) {
  const parts: string[][] = []
  const regions: Conflict['regions'] = []
  for (const { ok, conflict } of diff3Merge(linesOf(current), linesOf(base), linesOf(checkpoint))) {
    if (!conflict) {
      parts.push(ok)
      continue
    }
    const { a, o, b, aIndex } = conflict
    const merged = mergeNeighbours(a, o, b)
    parts.push(merged ?? b)
    const text = (lines: string[]) => bytesOf(lines).toString()
    if (!merged) regions.push({ line: aIndex + 1, current: text(a), base: text(o), checkpoint: text(b) })
  }
  return { bytes: bytesOf(parts.flat()), regions }
}

/** Finds in `now` the regions of `earlier`, another state of the same file. */
export function regionsIn(now: Buffer, earlier: Buffer, regions: Conflict['regions']) {
  const lines = linesOf(now)
  const edits = within(MAX_LOCATE_MS, () => diffIndices(linesOf(earlier), lines)) ?? []
  /** The place in `now` of a gap between lines. One inside an edit goes to that edit's start or end. */
  function placeOf(gap: number, side: 'start' | 'end') {
    let shift = 0
    for (const { buffer1, buffer2 } of edits) {
      const [[start, length], [newStart, newLength]] = [buffer1, buffer2]
      if (gap < start || (gap === start && (side === 'start' || length > 0))) break
      if (gap < start + length) return side === 'start' ? newStart : newStart + newLength
      shift += newLength - length
    }
    return gap + shift
  }
  return regions.map((region) => {
    const start = placeOf(region.line - 1, 'start')
    const end = placeOf(region.line - 1 + linesOf(Buffer.from(region.current)).length, 'end')
    return { ...region, line: start + 1, current: bytesOf(lines.slice(start, end)).toString() }
  })
}

/** Undefined if it takes too long. diff3 is quadratic on repetitive text, and only `vm` can interrupt it. */
function within<Value>(timeout: number, job: () => Value) {
  try {
    return runInNewContext('job()', { job }, { timeout }) as Value
  } catch (error) {
    if (hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) return undefined
    throw error
  }
}

export const mergeTextWithin = (timeout: number, ...sides: Parameters<typeof mergeText>) =>
  within(timeout, () => mergeText(...sides))
