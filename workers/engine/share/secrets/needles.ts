// Finds any number of strings in one pass over a text, by a rolling hash of `width` characters.
import { looksRandom } from './found.ts'

const FILTER_BITS = 20
const MULTIPLIER = 0x01000193
const WORD_CHAR = /[A-Za-z\d]/
const [LINE_FEED, RETURN] = [10, 13]

export interface Needle<Owner> {
  text: string
  owner: Owner
  /** `word`: not inside a longer word. `pieces`: also any random-looking piece, as a cut or wrapped line leaves. */
  match: 'whole' | 'word' | 'pieces'
}

export interface Span<Owner> {
  start: number
  end: number
  owner: Owner
}

const slotOf = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> (32 - FILTER_BITS)

/** How far `text` and `needle` agree from these places on, in the direction of `step`. Line breaks are passed over. */
function agreement(text: string, from: number, needle: string, offset: number, step: 1 | -1) {
  let last = from - step
  for (let at = from; offset >= 0 && offset < needle.length; at += step) {
    const char = text.charCodeAt(at)
    if (char === needle.charCodeAt(offset)) [last, offset] = [at, offset + step]
    else if ((char !== LINE_FEED && char !== RETURN) || Math.abs(at - last) > 2) break
  }
  return last
}

function spanAt<Owner>(text: string, at: number, { text: needle, owner, match }: Needle<Owner>, offset: number) {
  if (match === 'pieces') {
    const [start, last] = [agreement(text, at, needle, offset, -1), agreement(text, at, needle, offset, 1)]
    const piece = text.slice(start, last + 1)
    const isTelling = piece.length >= Math.min(needle.length, 24) || looksRandom(piece)
    return isTelling ? { start, end: last + 1, owner } : undefined
  }
  const end = at + needle.length
  if (!text.startsWith(needle, at)) return undefined
  const isInsideWord = match === 'word' && WORD_CHAR.test(text.charAt(at - 1) + text.charAt(end))
  return isInsideWord ? undefined : { start: at, end, owner }
}

export class Needles<Owner> {
  readonly #width: number
  /** What the oldest character of a window has been multiplied by when it leaves. */
  readonly #leaving: number
  readonly #filter = new Uint8Array(1 << (FILTER_BITS - 3))
  readonly #places = new Map<string, [needle: Needle<Owner>, offset: number][]>()

  /** No needle may be shorter than `width`. */
  constructor(width: number, needles: Needle<Owner>[]) {
    this.#width = width
    this.#leaving = Array.from({ length: width }).reduce<number>((power) => Math.imul(power, MULTIPLIER), 1)
    for (const needle of needles) {
      const last = needle.match === 'pieces' ? needle.text.length - width : 0
      for (let offset = 0; offset <= last; offset++) this.#index(needle, offset)
    }
  }

  #index(needle: Needle<Owner>, offset: number) {
    const window = needle.text.slice(offset, offset + this.#width)
    let hash = 0
    for (let at = 0; at < window.length; at++) hash = (Math.imul(hash, MULTIPLIER) + window.charCodeAt(at)) | 0
    const slot = slotOf(hash)
    this.#filter[slot >> 3] = (this.#filter[slot >> 3] ?? 0) | (1 << (slot & 7))
    const places = this.#places.get(window)
    if (!places) this.#places.set(window, [[needle, offset]])
    // Keys often begin alike. One of them is enough to find the shared part, and each is found by its own rest.
    else if (needle.match !== 'pieces' || places.length < 4) places.push([needle, offset])
  }

  find(text: string): Span<Owner>[] {
    const [width, leaving, filter] = [this.#width, this.#leaving, this.#filter]
    const spans: Span<Owner>[] = []
    if (this.#places.size === 0) return spans
    const reached = new Map<Needle<Owner>, number>()
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = (Math.imul(hash, MULTIPLIER) + text.charCodeAt(at)) | 0
      if (at >= width) hash = (hash - Math.imul(leaving, text.charCodeAt(at - width))) | 0
      const slot = slotOf(hash)
      if (!((filter[slot >> 3] ?? 0) & (1 << (slot & 7))) || at + 1 < width) continue
      const start = at + 1 - width
      for (const [needle, offset] of this.#places.get(text.slice(start, at + 1)) ?? []) {
        const span =
          needle.match === 'pieces' && at < (reached.get(needle) ?? 0) ? undefined : spanAt(text, start, needle, offset)
        if (span) reached.set(needle, span.end)
        if (span) spans.push(span)
      }
    }
    return spans
  }
}
