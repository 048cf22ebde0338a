import { Blocks } from '../blocks/blocks.ts'
import type { Memory, Snapshot } from '../memory.ts'
import { listLines, Refusal } from '../refusal.ts'
import { excerpt } from '../report/excerpt.ts'
import type { Span } from '../text/line-edit.ts'
import { Text } from '../text/text.ts'
import type { Place } from '../workspace.ts'
import type { Target } from './parse.ts'
import { Recovery } from './recovery.ts'

const CONTEXT_WHEN_STALE = 3

const describeSpan = ({ start, end }: Span): string => (end - start > 1 ? `lines ${start + 1}-${end}` : `line ${end}`)

/** Turns line numbers of a tagged text into spans of the file as it is now. */
export class TaggedFile {
  readonly #place: Place
  readonly #live: Text
  readonly #memory: Memory
  readonly #snapshot: Snapshot
  readonly #tagged: Text
  readonly #blocks: Blocks
  readonly #liveBlocks: Blocks
  /** Present if the file has changed since it was tagged. */
  readonly #recovery: Recovery | undefined

  constructor(place: Place, live: Text, tag: string, memory: Memory) {
    const snapshot = memory.snapshotByTag(place, tag)
    if (!snapshot) {
      throw new Refusal(
        'not_read',
        `The tag ${tag} is not known for this file. Read it, and use the tag of that result.`,
      )
    }
    this.#place = place
    this.#live = live
    this.#memory = memory
    this.#snapshot = snapshot
    this.#tagged = snapshot.raw === live.raw ? live : new Text(snapshot.raw, snapshot.starts)
    this.#blocks = new Blocks(this.#tagged, place.path)
    this.#liveBlocks = new Blocks(live, place.path)
    this.#recovery = this.#tagged === live ? undefined : new Recovery(this.#tagged, live)
  }

  get isStale(): boolean {
    return this.#recovery !== undefined
  }

  /** The lines to replace, or the empty span at which to insert. */
  resolve(target: Target, notes: string[]): Span {
    const isBlock = target.kind === 'block' || target.kind === 'after-block'
    const named = this.#linesNamed(target)
    if (isBlock) {
      named.end = this.#blocks.end(named.start)
      notes.push(`the block on line ${named.start + 1} was ${describeSpan(named)}`)
    }
    const replaces = target.kind === 'range' || target.kind === 'block'
    const unseen = replaces ? this.#snapshot.shown.subarray(named.start, named.end).indexOf(0) : -1
    if (unseen >= 0) {
      const advice = 'Read it first; change a line too long for read with old_string.'
      throw new Refusal('not_read', `You have not been shown ${listLines([named.start + unseen])} in full. ${advice}`)
    }

    const shift = this.#recovery ? this.#recovery.shiftOf(named) : 0
    if (
      shift === undefined ||
      (isBlock && this.isStale && this.#liveBlockEnd(named.start + shift) !== named.end + shift)
    ) {
      throw this.#stale(named)
    }
    const span = { start: named.start + shift, end: named.end + shift }
    if (shift) notes.push(`${describeSpan(named)} had moved to ${describeSpan(span)}`)
    if (replaces) return span
    const gap = target.kind === 'end' ? this.#live.count : target.kind === 'before' ? span.start : span.end
    return { start: gap, end: gap }
  }

  #linesNamed(target: Target): Span {
    const { count } = this.#tagged
    if (target.kind === 'end') return { start: Math.max(0, count - 1), end: count }
    const { first } = target
    const last = target.kind === 'range' ? target.last : first
    if (target.kind === 'before' && first === 1 && count === 0) return { start: 0, end: 0 }
    if (first < 1) throw new Refusal('out_of_range', 'Line numbers start at 1.')
    if (last < first) throw new Refusal('out_of_range', 'The range ends before it starts.')
    if (last > count) throw new Refusal('out_of_range', `Line ${last} is past the last line, ${count}.`)
    return { start: first - 1, end: last }
  }

  #liveBlockEnd(start: number): number | undefined {
    try {
      return this.#liveBlocks.end(start)
    } catch {
      return undefined
    }
  }

  #stale({ start, end }: Span): Refusal {
    const shift = this.#recovery?.shiftNear({ start, end }) ?? 0
    const from = Math.min(start + shift, this.#live.count) - CONTEXT_WHEN_STALE
    const { lines, shown } = excerpt(this.#live, [{ start: from, end: end + shift + CONTEXT_WHEN_STALE }], 'hint')
    const header = this.#memory.show(this.#place, this.#live, shown)
    const problem = 'The file has changed at or next to these lines since it was tagged. It now reads:'
    return new Refusal('stale', [problem, header, ...lines].join('\n'))
  }
}
