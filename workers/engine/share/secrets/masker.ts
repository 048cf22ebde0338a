// Replaces every known value, in every spelling, with its one placeholder, and notes where it did.
import { patternOf } from '../../api/search.ts'
import type { Hit, ShareOptions } from '../../api/share.ts'
import { type Bytes, decodeText } from '../../container/bytes.ts'
import { readingsOf } from './escapes.ts'
import { type Found, isPath, PLACEHOLDER, placeholderOf } from './found.ts'
import { FEW_WINDOWS, type Needle, Needles, type Span } from './needles.ts'
import { isShort, ShortValues } from './short-values.ts'
import { Sieve } from './sieve.ts'
import { PIECE_CHARS, spellingsOf } from './spellings.ts'

const SHORTEST_NEEDLE = 3
const SHORT_NEEDLE = 7
const SHORTEST_CUT = 4
const CONTEXT_CHARS = 48
const CONTEXTS_KEPT = 3
/** A name such as `tool-result` or `image/png`, which DSH may rely on. */
const KEYWORD = /^[a-z]+([-_/][a-z]+)*$|^[a-z]+([A-Z][a-z]+)+$/
const LABEL_KEYS = new Set(['provider', 'model', 'plugin'])

type Match = Span<Hit>

const termPattern = (term: string) => new RegExp(patternOf(term).replace(/\s+/g, '\\s+'), 'gi')

/** Overlapping matches become one, which takes the placeholder of the longest. */
function merged(matches: Match[]) {
  const spans: (Match & { longest: number })[] = []
  for (const match of matches.toSorted((a, b) => a.start - b.start)) {
    const [last, length] = [spans.at(-1), match.end - match.start]
    if (!last || match.start >= last.end) spans.push({ ...match, longest: length })
    else
      Object.assign(
        last,
        { end: Math.max(last.end, match.end) },
        length > last.longest && { owner: match.owner, longest: length },
      )
  }
  return spans
}

export class Masker {
  /** The turn that contexts are noted under. */
  turn = 0
  readonly #hits: Hit[]
  readonly #unmasked: Set<string>
  readonly #needles: Needles<Hit>[]
  readonly #short = new ShortValues<Hit>()
  readonly #sieve: Sieve
  readonly #terms: [RegExp, Hit][]

  constructor(found: Found[], { terms, unmasked }: Pick<ShareOptions, 'terms' | 'unmasked'>) {
    const numbers = new Map<string, number>()
    const hitOf = ({ kind, value }: Found): Hit => {
      const number = (numbers.get(kind) ?? 0) + 1
      numbers.set(kind, number)
      return { kind, value, placeholder: placeholderOf(kind, number), count: 0, contexts: [] }
    }
    const needles = new Map<string, Needle<Hit>>()
    const hits = found.flatMap((secret) => {
      if (isShort(secret)) return this.#short.add(secret, hitOf)
      // One value under two spellings is one secret.
      if (readingsOf(secret.value).some(({ text }) => needles.has(text))) return []
      const owner = hitOf(secret)
      for (const spelling of spellingsOf(secret))
        if (!needles.has(spelling.text)) needles.set(spelling.text, { ...spelling, owner })
      return [owner]
    })
    const ofLength = (least: number, below = Infinity) =>
      [...needles.values()].filter(({ text }) => text.length >= least && text.length < below)
    // A few short values share one pass. Many are sampled faster where the shortest do not hold up the rest.
    const isFew = ofLength(SHORTEST_NEEDLE, PIECE_CHARS).length <= FEW_WINDOWS
    const widths = isFew ? [PIECE_CHARS, SHORTEST_NEEDLE] : [PIECE_CHARS, SHORT_NEEDLE, SHORTEST_NEEDLE]
    this.#needles = widths.map((width, at) => new Needles(width, ofLength(width, widths[at - 1])))
    this.#sieve = new Sieve(
      PIECE_CHARS,
      ofLength(PIECE_CHARS).map(({ text }) => text),
    )
    this.#terms = terms
      .filter((term) => term.trim())
      .map((value) => [termPattern(value.trim()), hitOf({ kind: 'term', value })])
    this.#hits = [...this.#terms.map(([, hit]) => hit), ...hits]
    this.#unmasked = new Set(unmasked.filter((value) => !terms.includes(value)))
  }

  /** The values that the masked texts held, and every term. */
  get hits() {
    return this.#hits.filter(({ count, kind }) => count || kind === 'term')
  }

  get hasMasked() {
    return this.#hits.some(({ count, value }) => count > 0 && !this.#unmasked.has(value))
  }

  /** `key` is the name of the field that holds the text. */
  readonly mask = (text: string, key?: string) => {
    const masked = this.#replace(text, this.#find(text, key))
    if (masked === text) return text
    // A placeholder ends a word, which can bare a short value right beside it.
    const bared = this.#find(masked, key).filter(({ owner }) => !this.#unmasked.has(owner.value))
    return this.#replace(masked, bared)
  }

  /** For ids, keys and keywords, which a short or ordinary value must not break. */
  readonly maskName = (name: string, key = '') => {
    const field = this.#short.inField(name, key)
    if (field) return this.#replace(name, [field])
    if (name.length < SHORTEST_CUT) return name
    const isLabel = LABEL_KEYS.has(key) && name !== 'compact' && !name.startsWith('@deepseek-ai/')
    if (isLabel || /\s/.test(name)) return this.mask(name)
    if (key === 'attachmentId' || (name.length < 24 && KEYWORD.test(name))) return name
    const isId = /id$/i.test(key)
    return this.#replace(
      name,
      this.#find(name).filter(({ start, end, owner }) => !isShort(owner) && (!isId || end - start >= 8)),
    )
  }

  /** A title is cut from a prompt, often in the middle of a value. */
  maskCutEnd(title: string) {
    const text = title.replace(/(\.{3}|…)$/, '')
    for (let start = 0; start <= text.length - SHORTEST_CUT; start++) {
      const end = text.slice(start)
      const owner = this.#hits.find(
        (hit) => hit.value.startsWith(end) && !isShort(hit) && !this.#unmasked.has(hit.value),
      )
      if (owner) return this.#replace(title, [...this.#find(title), { start, end: text.length, owner }])
    }
    return title
  }

  /** Whether a value is left that no markup or JSON around the texts could spell by chance. */
  findsDistinctValue(bytes: Bytes) {
    const text = this.#sieve.mayHold(bytes) ? decodeText(bytes) : ''
    return (this.#needles[0]?.find(text) ?? []).some(({ start, end, owner }) => {
      const match = text.slice(start, end)
      return (
        !this.#unmasked.has(owner.value) &&
        (isPath(owner.kind) || (match.includes(owner.value) && /\d/.test(match) && /[a-z]/i.test(match)))
      )
    })
  }

  #find(written: string, key?: string): Match[] {
    const field = this.#short.inField(written, key)
    if (field) return [field]
    const matches = readingsOf(written).flatMap(({ text, placeOf }) => {
      const spans = [...this.#needles, this.#short].flatMap((values) => values.find(text))
      for (const [pattern, owner] of this.#terms) {
        for (const { 0: match, index } of text.matchAll(pattern))
          spans.push({ start: index, end: index + match.length, owner })
      }
      return spans.map(({ start, end, owner }) => ({ start: placeOf(start), end: placeOf(end), owner }))
    })
    if (matches.length === 0) return matches
    // Masking twice must equal masking once, even if a term is part of a placeholder.
    const inPlaceholder = new Set<number>()
    for (const { 0: placeholder, index } of written.matchAll(PLACEHOLDER)) {
      if (placeholder.length < 32) for (let at = 0; at < placeholder.length; at++) inPlaceholder.add(index + at)
    }
    return matches.filter(
      ({ start, end }) => !inPlaceholder.has(start) || !inPlaceholder.has(end - 1) || end - start > 24,
    )
  }

  #replace(text: string, matches: Match[]) {
    if (matches.length === 0) return text
    const isMasked = ({ owner }: Match) => !this.#unmasked.has(owner.value)
    for (const span of merged(matches.filter((match) => !isMasked(match)))) this.#note(text, span)
    let [masked, at] = ['', 0]
    let previous: Hit | undefined
    for (const span of merged(matches.filter(isMasked))) {
      const between = text.slice(at, span.start)
      const isNextLineOfKey = span.owner === previous && previous.kind === 'private-key' && !between.trim()
      if (!isNextLineOfKey) masked += between + span.owner.placeholder
      if (!isNextLineOfKey) this.#note(text, span)
      ;[at, previous] = [span.end, span.owner]
    }
    return masked + text.slice(at)
  }

  #note(text: string, { start, end, owner }: Match) {
    const { contexts } = owner
    if (owner.count++ > 100 || contexts.length >= CONTEXTS_KEPT) return
    const before = text.slice(Math.max(0, start - CONTEXT_CHARS), start).replace(/^[^]*\n/, '')
    const after = text.slice(end, end + CONTEXT_CHARS).replace(/\n[^]*/, '')
    if (contexts.some((other) => other.before.endsWith(before) && other.after.startsWith(after))) return
    const match = text.slice(start, Math.min(end, start + 4 * CONTEXT_CHARS))
    contexts.push(structuredClone({ turn: this.turn, before, match, after }))
  }
}
