// Finds the known values in a text, in every spelling. It is built once, and serves every choice of the user's.
import { type Findings, fieldOf, MAX_FIELD_CHARS, type Places } from './detector.ts'
import { placeholderOf, type Secret, type Span } from './found.ts'
import { FEW_WINDOWS, type Needle, Needles, PIECE_WINDOW } from './needles.ts'
import { readingsOf } from './readings.ts'
import { spellingsOf } from './spellings.ts'

const SHORTEST_NEEDLE = 3
const SHORT_NEEDLE = 7

export class Finder {
  /** In the order of finding, so that a value keeps its number whatever is left out. */
  readonly placeholders = new Map<Secret, string>()
  readonly #needles: Needles[]
  readonly #places: Places

  constructor({ secrets, places }: Findings) {
    const numbers: Record<string, number> = {}
    const needles = new Map<string, Needle>()
    for (const secret of secrets) {
      const { kind, value, spreads } = secret
      // One value under two spellings is one secret.
      if (spreads && readingsOf(value).some(({ text }) => needles.has(text))) continue
      numbers[kind] = (numbers[kind] ?? 0) + 1
      this.placeholders.set(secret, placeholderOf(kind, numbers[kind]))
      for (const spelling of spreads ? spellingsOf(secret) : [])
        if (!needles.has(spelling.text)) needles.set(spelling.text, { ...spelling, secret })
    }
    const ofLength = (least: number, below = Infinity) =>
      [...needles.values()].filter(({ text }) => text.length >= least && text.length < below)
    // A few short values share one pass. Many are sampled faster where the shortest do not hold up the rest.
    const isFew = ofLength(SHORTEST_NEEDLE, PIECE_WINDOW).length <= FEW_WINDOWS
    const widths = isFew ? [PIECE_WINDOW, SHORTEST_NEEDLE] : [PIECE_WINDOW, SHORT_NEEDLE, SHORTEST_NEEDLE]
    this.#needles = widths.map((width, at) => new Needles(width, ofLength(width, widths[at - 1])))
    this.#places = places
  }

  /** The values that spread, in a text that is read as it stands. */
  anywhere = (text: string) => this.#needles.flatMap((needles) => needles.find(text))

  /** The values that a rule found in this very text, or in the field that holds it. */
  inText = (text: string): Span[] =>
    (this.#places.size ? this.#places.get(text) : undefined)?.filter(({ secret }) => this.placeholders.has(secret)) ??
    []

  inField = (key: string | undefined, text: string) =>
    key && text.length < MAX_FIELD_CHARS && this.#places.size ? this.inText(fieldOf(key, text)) : []
}
