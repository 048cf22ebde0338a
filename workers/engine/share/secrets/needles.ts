// Finds any number of strings in one pass over a text. A window of `width` characters always covers one of the short
// samples that are taken at even strides, so most of a text is never looked at.
import { patternOf } from '../../api/search.ts'
import { looksRandom } from './found.ts'

const FILTER_BITS = 20
const SAMPLE_CHARS = 5
/** Up to here, a regular expression finds the windows faster than the samples do. */
export const FEW_WINDOWS = 24
/** A flag such as `-p` may touch its value. `</root>` is a tag. */
const WORD_GOES_ON = /(?<=[A-Za-z\d])(?<! -[a-zA-Z])|(?<=<)\//y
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

export function isWholeWord(text: string, start: number, end: number) {
  WORD_GOES_ON.lastIndex = start
  return !WORD_GOES_ON.test(text) && !/[A-Za-z\d]/.test(text.charAt(end))
}

function slotOf(text: string, start: number, length: number) {
  let hash = 0
  for (let at = start; at < start + length; at++) hash = Math.imul(hash + text.charCodeAt(at), 0x9e3779b1)
  return hash >>> (32 - FILTER_BITS)
}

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
  readonly #sample: number
  readonly #stride: number
  readonly #filter = new Uint8Array(1 << (FILTER_BITS - 3))
  readonly #starts = new Map<string, Starts<Owner>>()
  readonly #windows?: RegExp
  readonly #byText = new Map<string, Needle<Owner>>()

  /** No needle may be shorter than `width`. */
  constructor(width: number, needles: Needle<Owner>[]) {
    this.#width = width
    this.#sample = Math.min(SAMPLE_CHARS, Math.max(3, width - 3))
    this.#stride = width - this.#sample + 1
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
    if (this.#starts.size > FEW_WINDOWS || needles.length > 4 * FEW_WINDOWS) return
    // The longer its texts, the more a regular expression skips.
    const texts = needles.some(({ match }) => match === 'pieces') ? this.#starts.keys() : this.#byText.keys()
    this.#windows = new RegExp([...texts].map(patternOf).join('|'), 'g')
  }

  #startsOf(window: string) {
    for (let at = 0; at < this.#stride; at++) {
      const slot = slotOf(window, at, this.#sample)
      this.#filter[slot >> 3] = (this.#filter[slot >> 3] ?? 0) | (1 << (slot & 7))
    }
    const starts = this.#starts.get(window) ?? { lengths: [] }
    this.#starts.set(window, starts)
    return starts
  }

  find(text: string): Span<Owner>[] {
    const spans: Span<Owner>[] = []
    if (!this.#windows) this.#findBySamples(text, spans)
    else if (this.#starts.size) this.#findByPattern(text, this.#windows, spans)
    return spans
  }

  #findByPattern(text: string, windows: RegExp, spans: Span<Owner>[]) {
    // Windows may overlap.
    for (let match; (match = windows.exec(text)); windows.lastIndex = match.index + 1)
      this.#match(text, match.index, spans)
  }

  #findBySamples(text: string, spans: Span<Owner>[]) {
    const [sample, stride, filter] = [this.#sample, this.#stride, this.#filter]
    for (let at = stride - 1; at + sample <= text.length; at += stride) {
      const slot = slotOf(text, at, sample)
      if (!((filter[slot >> 3] ?? 0) & (1 << (slot & 7)))) continue
      for (let start = at + 1 - stride; start <= at; start++) this.#match(text, start, spans)
    }
  }

  #match(text: string, start: number, spans: Span<Owner>[]) {
    const starts = this.#starts.get(text.slice(start, start + this.#width))
    for (const length of starts?.lengths ?? []) {
      const end = start + length
      const needle = end <= text.length && this.#byText.get(text.slice(start, end))
      if (needle && (needle.match !== 'word' || isWholeWord(text, start, end)))
        spans.push({ start, end, owner: needle.owner })
    }
    // A window inside what was just found adds nothing. One that reaches beyond it may.
    if (start + this.#width <= (spans.at(-1)?.end ?? 0)) return
    const span = starts?.piece && pieceAt(text, start, ...starts.piece)
    if (span) spans.push(span)
  }
}
