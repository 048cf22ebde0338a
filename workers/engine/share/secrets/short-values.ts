// A PIN, or a password such as `ab` or `root`, is masked only where it stands as one. Masking it everywhere would
// shred the text, and a masked line number or command would give the value away.
import { patternOf } from '../../api/search.ts'
import { type Found, isPath } from './found.ts'
import { isWholeWord, type Span } from './needles.ts'
import { matchAt } from './rules.ts'

const SHORT =
  /^(?:[ -~]{1,3}|\d{4,5}|root|admin|user|guest|test|demo|pass|password|secret|postgres|mysql|redis|mongo|example|default)$/
/** The word before a value and the signs between them, unless that is only the number that a tool gave the line. */
const LEAD = /(?<!^(?: *\d+: ?| +\d+\t)?)(?<=(\w{0,12}[^\w\n]{0,6}))/my
const TRAIL = /[^\w\r\n]{0,6}\w{0,12}/y
/** A placeholder holds such words too. */
const SECRET_WORD = String.raw`(?:passw(?:or)?d|passcode|pwd|secret|token|(?<![a-z])(?:pin|otp|cvv|sid)(?![a-z])|密码|口令|验证码)(?!-\d+\])`
const FOLLOWS_NAME = new RegExp(String.raw`(?<=${SECRET_WORD}(?:[^\w\n]{1,6}[a-z]{1,12}){0,4}[^\w\n]{0,6})`, 'iy')
const PRECEDES_NAME = new RegExp(
  String.raw`["'\x60*]{0,2} (?:is|as|for) (?:the|your|my|a) (?:\w+ )?${SECRET_WORD}`,
  'iy',
)
const SHORTEST_IN_PROSE = 3

export const isShort = ({ kind, value }: Pick<Found, 'kind' | 'value'>) => !isPath(kind) && SHORT.test(value)

/** The frame of a value that has its line to itself. */
export const ALONE = '§'

export function frameOf(text: string, start: number, end: number) {
  const lead = matchAt(LEAD, text, start)?.[1]
  return lead ? lead + ALONE : ALONE + (matchAt(TRAIL, text, end)?.[0] ?? '').trimEnd()
}

export const frameOfField = (key?: string) => (key === undefined ? ALONE : `field ${key}`)

export class ShortValues<Owner> {
  readonly #values = new Map<string, { owner: Owner; frames: Set<string | undefined> }>()
  #pattern?: RegExp

  /** Returns the owner if the value is new. */
  add(found: Found, ownerOf: (found: Found) => Owner): Owner[] {
    if (this.#values.get(found.value)?.frames.add(found.frame)) return []
    const owner = ownerOf(found)
    this.#values.set(found.value, { owner, frames: new Set([found.frame]) })
    this.#pattern = undefined
    return [owner]
  }

  /** The whole text, if it is a value in a field of a secret's name. */
  inField(text: string, key?: string): Span<Owner> | undefined {
    const known = key ? this.#values.get(text) : undefined
    if (!known || !key) return undefined
    const isSecret = known.frames.has(frameOfField(key)) || matchAt(FOLLOWS_NAME, key, key.length)
    return isSecret ? { start: 0, end: text.length, owner: known.owner } : undefined
  }

  find(text: string) {
    const spans: Span<Owner>[] = []
    if (this.#values.size === 0) return spans
    for (const { 0: value, index: start } of text.matchAll((this.#pattern ??= this.#makePattern()))) {
      const [known, end] = [this.#values.get(value), start + value.length]
      if (!known) continue
      const isNamed = () => matchAt(FOLLOWS_NAME, text, start) ?? matchAt(PRECEDES_NAME, text, end)
      if (
        known.frames.has(frameOf(text, start, end)) ||
        (value.length >= SHORTEST_IN_PROSE && isWholeWord(text, start, end) && isNamed())
      )
        spans.push({ start, end, owner: known.owner })
    }
    return spans
  }

  #makePattern() {
    const values = [...this.#values.keys()].sort((a, b) => b.length - a.length)
    // A column can hold thousands of PINs.
    const forms = new Set(
      values.map((value) => (/^\d+$/.test(value) && values.length > 20 ? `\\d{${value.length}}` : patternOf(value))),
    )
    return new RegExp(`(?:${[...forms].join('|')})(?![A-Za-z\\d])`, 'g')
  }
}
