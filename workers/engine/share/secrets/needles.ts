// Finds any number of strings in one pass over a text. A window of `width` characters always covers one of the short
// samples that are taken at even strides, so most of a text is never looked at.
import { patternOf } from '../../api/search.ts'
import type { Secret, Span } from './found.ts'
import { randomnessOf } from './words.ts'

/** The shortest piece of a secret that is masked by itself. Windows at every third place find each such piece. */
export const PIECE_CHARS = 12
const PIECE_STEP = 3
export const PIECE_WINDOW = PIECE_CHARS - PIECE_STEP + 1
/** Further on, a piece is left to the rule for random values. */
const MAX_PIECE_OFFSET = 200
const FILTER_BITS = 20
const SAMPLE_CHARS = 5
/** Up to here, a regular expression finds the windows faster than the samples do. */
export const FEW_WINDOWS = 24
/** A flag such as `-p` may touch its value. `</root>` is a tag. */
const WORD_GOES_ON = /(?<=[A-Za-z\d])(?<! -[a-zA-Z])|(?<=<)\//y
const [LINE_FEED, RETURN] = [10, 13]

export interface Needle {
  text: string
  secret: Secret
  /** `word`: not inside a longer word. `pieces`: also any random-looking piece, as a cut or wrapped line leaves. */
  match: 'whole' | 'word' | 'pieces'
}

function isWholeWord(text: string, start: number, end: number) {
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

function pieceAt(text: string, at: number, { text: needle, secret }: Needle, offset: number) {
  const [start, last] = [agreement(text, at, needle, offset, -1), agreement(text, at, needle, offset, 1)]
  const piece = text.slice(start, last + 1)
  const isTelling =
    piece.length >= Math.min(needle.length, 24) || (piece.length >= PIECE_CHARS && randomnessOf(piece) > 0)
  return isTelling ? { start, end: last + 1, secret } : undefined
}

/** What may start with a window: needles of these lengths, and a piece of this needle. */
interface Starts {
  lengths: number[]
  piece?: [needle: Needle, offset: number]
}

export class Needles {
  readonly #width: number
  readonly #sample: number
  readonly #stride: number
  readonly #filter = new Uint8Array(1 << (FILTER_BITS - 3))
  readonly #starts = new Map<string, Starts>()
  readonly #windows?: RegExp
  readonly #byText = new Map<string, Needle>()

  /** No needle may be shorter than `width`. */
  constructor(width: number, needles: Needle[]) {
    this.#width = width
    this.#sample = Math.min(SAMPLE_CHARS, Math.max(3, width - 3))
    this.#stride = width - this.#sample + 1
    for (const needle of needles) {
      const { text, match } = needle
      const { lengths } = this.#startsOf(text.slice(0, width))
      if (!lengths.includes(text.length)) lengths.push(text.length)
      this.#byText.set(text, needle)
      const last = match === 'pieces' ? Math.min(text.length - width, MAX_PIECE_OFFSET) : -1
      for (let offset = 0; offset <= last; offset += PIECE_STEP) {
        // Keys often begin alike. One of them is enough to find the shared part, and each is found by its own rest.
        this.#startsOf(text.slice(offset, offset + width)).piece ??= [needle, offset]
      }
    }
    if (this.#starts.size > FEW_WINDOWS || needles.length > 4 * FEW_WINDOWS) return
    // The longer its texts, the more a regular expression skips.
    const texts = needles.some(({ match }) => match === 'pieces') ? this.#starts.keys() : this.#byText.keys()
    this.#windows = new RegExp([...texts].map((text) => patternOf(text.slice(0, MAX_PIECE_OFFSET))).join('|'), 'g')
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

  find(text: string): Span[] {
    const spans: Span[] = []
    if (!this.#windows) this.#findBySamples(text, spans)
    else if (this.#starts.size)
      // Windows may overlap.
      for (let match; (match = this.#windows.exec(text)); this.#windows.lastIndex = match.index + 1)
        this.#match(text, match.index, spans)
    return spans
  }

  #findBySamples(text: string, spans: Span[]) {
    const [sample, stride, filter] = [this.#sample, this.#stride, this.#filter]
    for (let at = stride - 1; at + sample <= text.length; at += stride) {
      const slot = slotOf(text, at, sample)
      if (!((filter[slot >> 3] ?? 0) & (1 << (slot & 7)))) continue
      for (let start = at + 1 - stride; start <= at; start++) this.#match(text, start, spans)
    }
  }

  #match(text: string, start: number, spans: Span[]) {
    const starts = this.#starts.get(text.slice(start, start + this.#width))
    for (const length of starts?.lengths ?? []) {
      const end = start + length
      const needle = end <= text.length && this.#byText.get(text.slice(start, end))
      if (needle && (needle.match !== 'word' || isWholeWord(text, start, end)))
        spans.push({ start, end, secret: needle.secret })
    }
    // A window inside what was just found adds nothing. One that reaches beyond it may.
    if (start + this.#width <= (spans.at(-1)?.end ?? 0)) return
    const span = starts?.piece && pieceAt(text, start, ...starts.piece)
    if (span) spans.push(span)
  }
}
