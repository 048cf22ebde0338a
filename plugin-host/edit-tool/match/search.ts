import { remember } from '../../remember.ts'

type Sequence = ArrayLike<string>

/** Every start of `needle`, overlapping ones included, in linear time (Knuth-Morris-Pratt). */
function* occurrences(haystack: Sequence, needle: Sequence, from = 0): Generator<number, undefined> {
  const fallback = new Int32Array(needle.length)
  const advance = (matched: number, item: string | undefined) => {
    while (matched > 0 && needle[matched] !== item) matched = fallback[matched - 1] ?? 0
    return needle[matched] === item ? matched + 1 : 0
  }
  for (let at = 1; at < needle.length; at++) fallback[at] = advance(fallback[at - 1] ?? 0, needle[at])
  for (let at = from, matched = 0; at < haystack.length; at++) {
    matched = advance(matched, haystack[at])
    if (matched === needle.length) yield at + 1 - matched
  }
}

const NATIVE_NEEDLE_LENGTH = 200
const FALSE_STARTS = 50

/** `indexOf`, without its quadratic time for a long needle in repetitive text. */
export function findText(haystack: string, needle: string, from = 0): number {
  if (needle.length <= NATIVE_NEEDLE_LENGTH) return haystack.indexOf(needle, from)
  const head = needle.slice(0, NATIVE_NEEDLE_LENGTH)
  for (let tries = 0; tries < FALSE_STARTS; tries++) {
    const at = haystack.indexOf(head, from)
    if (at < 0 || haystack.startsWith(needle, at)) return at
    from = at + 1
  }
  return occurrences(haystack, needle, from).next().value ?? -1
}

const SCANS_BEFORE_INDEXING = 6

/** Finds runs of whole lines. A few searches scan; for many, an index pays off. */
export class LineSearch {
  readonly #lines: readonly string[]
  #index?: Map<string, number[]>
  /** A patch to repetitive text asks for the same lines again and again. */
  readonly #found = new Map<string, number[]>()

  constructor(lines: readonly string[]) {
    this.#lines = lines
  }

  find(needle: readonly string[]): readonly number[] {
    return remember(this.#found, needle.join('\n'), () => this.#search(needle))
  }

  #search(needle: readonly string[]) {
    const lines = this.#lines
    if (this.#found.size >= SCANS_BEFORE_INDEXING) {
      const index = (this.#index ??= this.#buildIndex())
      const rarest = needle
        .map((line, offset) => ({ offset, hits: index.get(line) ?? [] }))
        .reduce((best, next) => (next.hits.length < best.hits.length ? next : best))
      if (rarest.hits.length * needle.length <= lines.length) {
        const starts = rarest.hits.map((hit) => hit - rarest.offset)
        return starts.filter((start) => needle.every((line, offset) => lines[start + offset] === line))
      }
    }
    return [...occurrences(lines, needle)]
  }

  #buildIndex() {
    const index = new Map<string, number[]>()
    for (const [at, line] of this.#lines.entries()) remember(index, line, () => []).push(at)
    return index
  }
}
