// Replaces each value with its one placeholder, as the user has chosen, and notes where it did.
import { patternOf } from '../../api/search.ts'
import { type Hit, isPath, PLACEHOLDER, type ShareOptions } from '../../api/share.ts'
import type { Finder } from './finder.ts'
import { placeholderOf, type Secret, type Span } from './found.ts'
import { readingsOf } from './readings.ts'

const SHORTEST_CUT = 4
const CONTEXT_CHARS = 48
const CONTEXTS_KEPT = 3
const MAX_VALUE_SHOWN = 4 * CONTEXT_CHARS
/** A name such as `tool-result` or `image/png`, which DSH may rely on. */
const KEYWORD = /^[a-z]+([-_/][a-z]+)*$|^[a-z]+([A-Z][a-z]+)+$/
const LABEL_KEYS = new Set(['provider', 'model', 'plugin'])

/** A term that was selected in the preview has lost the Markdown between its words. */
const termPattern = (term: string) => new RegExp(patternOf(term.trim()).replace(/\s+/g, '[*`]*\\s[\\s*`#>-]*'), 'gi')

/** Overlapping spans become one, which takes the placeholder of the longest. */
export function merged(found: Span[]) {
  const spans: (Span & { longest: number })[] = []
  for (const span of found.toSorted((a, b) => a.start - b.start)) {
    const [last, length] = [spans.at(-1), span.end - span.start]
    if (!last || span.start >= last.end) spans.push({ ...span, longest: length })
    else if (length > last.longest) Object.assign(last, { secret: span.secret, longest: length })
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
  }
  return spans
}

/** What `find` finds in any reading of a text, at its places in the text as it was written. */
export const spansIn = (written: string, find: (text: string) => Span[]) =>
  readingsOf(written).flatMap(({ text, placeOf }) =>
    find(text).map(({ start, end, secret }) => ({ start: placeOf(start), end: placeOf(end, true), secret })),
  )

export class Masker {
  /** The turn that contexts are noted under. */
  turn = 0
  readonly #finder: Finder
  readonly #hits = new Map<Secret, Hit>()
  readonly #unmasked: Set<string>
  readonly #terms: [RegExp, Secret][] = []

  constructor(finder: Finder, { terms, unmasked }: Pick<ShareOptions, 'terms' | 'unmasked'>) {
    this.#finder = finder
    this.#unmasked = new Set(unmasked.filter((value) => !terms.includes(value)))
    for (const value of terms.filter((term) => term.trim())) {
      const secret: Secret = { kind: 'term', value, rule: 'term', isSure: true, spreads: true }
      this.#hitOf(secret, placeholderOf('term', this.#terms.push([termPattern(value), secret])))
    }
  }

  /** Every term, and the values that the masked texts held. */
  get hits() {
    return [...this.#hits.values()]
  }

  /** `key` is the name of the field that holds the text. */
  readonly mask = (text: string, key?: string) =>
    this.#replace(text, [...this.#find(text), ...this.#finder.inText(text), ...this.#finder.inField(key, text)])

  /** For ids, keys and keywords, which a short or ordinary value must not break. */
  readonly maskName = (name: string, key = '') => {
    const field = this.#finder.inField(key, name)
    if (field.length || name.length < SHORTEST_CUT) return this.#replace(name, field)
    if (key === 'attachmentId') return name
    const isLabel = LABEL_KEYS.has(key) && name !== 'compact' && !name.startsWith('@deepseek-ai/')
    if (!isLabel && name.length < 24 && KEYWORD.test(name)) return name
    const spans = this.#find(name).filter(({ start, end }) => end - start >= 8 || !/id$/i.test(key))
    return this.#replace(name, spans)
  }

  /** A title is cut from a prompt, often in the middle of a value. */
  maskTitle(title: string) {
    const text = title.replace(/(\.{3}|…)$/, '')
    const spans = [...this.#find(title), ...this.#finder.inText(title)]
    const secrets = [...this.#terms.map(([, term]) => term), ...this.#finder.placeholders.keys()]
    for (let start = Math.max(0, text.length - MAX_VALUE_SHOWN); start <= text.length - SHORTEST_CUT; start++) {
      const end = text.slice(start)
      const secret = secrets.find(({ spreads, value }) => spreads && value.startsWith(end))
      if (secret) return this.#replace(title, [...spans, { start, end: text.length, secret }])
    }
    return this.#replace(title, spans)
  }

  /** Whether a value is left that the JSON around the texts could not spell by chance. */
  findsDistinctValue(json: string) {
    return this.#finder.anywhere(json).some(({ start, end, secret: { kind, value } }) => {
      const isDistinct = end - start >= 12 && (isPath(kind) || /^(?=.*\d)(?=.*[a-z])[^"]+$/i.test(value))
      const isLeft = json.slice(start, end) === value && !this.#unmasked.has(value)
      return isDistinct && isLeft && !json.includes(`sha256:${value}`)
    })
  }

  #find(written: string): Span[] {
    const spans = spansIn(written, (text) => {
      const found = this.#finder.anywhere(text)
      for (const [pattern, secret] of this.#terms)
        for (const { 0: term, index } of text.matchAll(pattern))
          found.push({ start: index, end: index + term.length, secret })
      return found
    })
    if (spans.length === 0) return spans
    // Masking twice must equal masking once, even if a term is part of a placeholder.
    const inPlaceholder = new Set<number>()
    for (const { 0: placeholder, index } of written.matchAll(PLACEHOLDER))
      if (placeholder.length < 32) for (let at = 0; at < placeholder.length; at++) inPlaceholder.add(index + at)
    return spans.filter(
      ({ start, end }) => !inPlaceholder.has(start) || !inPlaceholder.has(end - 1) || end - start > 24,
    )
  }

  #replace(text: string, spans: Span[]) {
    if (spans.length === 0) return text
    const isMasked = ({ secret }: Span) => !this.#unmasked.has(secret.value)
    for (const span of merged(spans.filter((span) => !isMasked(span)))) this.#note(text, span)
    const parts: string[] = []
    let previous: Span | undefined
    for (const span of merged(spans.filter(isMasked))) {
      const between = text.slice(previous?.end, span.start)
      const isNextLine = span.secret === previous?.secret && span.secret.parts && !between.trim()
      if (!isNextLine) parts.push(between, this.#note(text, span, (parts.at(-1) ?? '') + between.slice(-CONTEXT_CHARS)))
      previous = span
    }
    return parts.join('') + text.slice(previous?.end)
  }

  #hitOf(secret: Secret, placeholder = this.#finder.placeholders.get(secret) ?? '') {
    const { kind, value, rule, isSure, spreads } = secret
    const hit = this.#hits.get(secret) ?? { kind, value, rule, isSure, spreads, placeholder, count: 0, contexts: [] }
    this.#hits.set(secret, hit)
    return hit
  }

  /** `lead` is the masked text before the span. Returns the span's placeholder. */
  #note(text: string, { start, end, secret }: Span, lead = text.slice(Math.max(0, start - CONTEXT_CHARS), start)) {
    const hit = this.#hitOf(secret)
    if (hit.count++ > 100 || hit.contexts.length >= CONTEXTS_KEPT) return hit.placeholder
    const before = lead.slice(-CONTEXT_CHARS).replace(/^[^]*\n/, '')
    const after = text.slice(end, end + CONTEXT_CHARS).replace(/\n[^]*/, '')
    const match = text.slice(start, Math.min(end, start + MAX_VALUE_SHOWN))
    if (!hit.contexts.some((other) => other.before.endsWith(before) && other.after.startsWith(after)))
      hit.contexts.push(structuredClone({ turn: this.turn, before, match, after }))
    return hit.placeholder
  }
}
