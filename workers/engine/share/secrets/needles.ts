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

function pieceAt<Owner>(text: string, at: number, { text: needle, owner }: Needle<Owner>, offset: number) {
  const [start, last] = [agreement(text, at, needle, offset, -1), agreement(text, at, needle, offset, 1)]
  const piece = text.slice(start, last + 1)
  const isTelling = piece.length >= Math.min(needle.length, 24) || looksRandom(piece)
  return isTelling ? { start, end: last + 1, owner } : undefined
}

/** What may start with a window: needles of these lengths, and a piece of this needle. */
interface Starts<Owner> {
  lengths: number[]
  piece?: [needle: Needle<Owner>, offset: number]
}

export class Needles<Owner> {
  readonly #width: number
  /** What the oldest character of a window has been multiplied by when it leaves. */
  readonly #leaving: number
  readonly #filter = new Uint8Array(1 << (FILTER_BITS - 3))
  readonly #starts = new Map<string, Starts<Owner>>()
  readonly #byText = new Map<string, Needle<Owner>>()

  /** No needle may be shorter than `width`. */
  constructor(width: number, needles: Needle<Owner>[]) {
    this.#width = width
    this.#leaving = Array.from({ length: width }).reduce<number>((power) => Math.imul(power, MULTIPLIER), 1)
    for (const needle of needles) {
      const { text, match } = needle
      const { lengths } = this.#startsOf(text.slice(0, width))
      if (!lengths.includes(text.length)) lengths.push(text.length)
      this.#byText.set(text, needle)
      for (let offset = 0; match === 'pieces' && offset + width <= text.length; offset++) {
        // Keys often begin alike. One of them is enough to find the shared part, and each is found by its own rest.
        this.#startsOf(text.slice(offset, offset + width)).piece ??= [needle, offset]
      }
    }
  }

  #startsOf(window: string) {
    let hash = 0
    for (let at = 0; at < window.length; at++) hash = (Math.imul(hash, MULTIPLIER) + window.charCodeAt(at)) | 0
    const slot = slotOf(hash)
    this.#filter[slot >> 3] = (this.#filter[slot >> 3] ?? 0) | (1 << (slot & 7))
    const starts = this.#starts.get(window) ?? { lengths: [] }
    this.#starts.set(window, starts)
    return starts
  }

  find(text: string): Span<Owner>[] {
    const [width, leaving, filter] = [this.#width, this.#leaving, this.#filter]
    const spans: Span<Owner>[] = []
    if (this.#starts.size === 0 || text.length < width) return spans
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = (Math.imul(hash, MULTIPLIER) + text.charCodeAt(at)) | 0
      if (at >= width) hash = (hash - Math.imul(leaving, text.charCodeAt(at - width))) | 0
      const slot = slotOf(hash)
      if ((filter[slot >> 3] ?? 0) & (1 << (slot & 7)) && at + 1 >= width) this.#match(text, at + 1 - width, spans)
    }
    return spans
  }

  #match(text: string, start: number, spans: Span<Owner>[]) {
    const starts = this.#starts.get(text.slice(start, start + this.#width))
    for (const length of starts?.lengths ?? []) {
      const end = start + length
      const needle = end <= text.length && this.#byText.get(text.slice(start, end))
      const isInsideWord =
        needle && needle.match === 'word' && WORD_CHAR.test(text.charAt(start - 1) + text.charAt(end))
      if (needle && !isInsideWord) spans.push({ start, end, owner: needle.owner })
    }
    // A window inside what was just found adds nothing. One that reaches beyond it may.
    if (start + this.#width <= (spans.at(-1)?.end ?? 0)) return
    const span = starts?.piece && pieceAt(text, start, ...starts.piece)
    if (span) spans.push(span)
  }
}
