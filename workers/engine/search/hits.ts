// Matching cards as lines to show.
import { patternOf } from '../api/search.ts'
import type { Hit } from '../api/session-search.ts'
import type { CardPart } from '../api/types.ts'

const [CHARS_BEFORE, CHARS_AFTER] = [36, 110]
const TERMINAL_COLOUR = /\p{Cc}\[[\d;]*m/gu

export type HitCard = Omit<Hit, 'text'> & { parts: CardPart[]; isError?: boolean }

export const textOfPart = (part: CardPart) => ('text' in part ? part.text : (part.attachment.name ?? ''))

const isSecondHalf = (text: string, at: number) => (text.charCodeAt(at) & 0xfc00) === 0xdc00

function excerptOf(text: string, start: number, end: number) {
  const whole = (at: number) => (isSecondHalf(text, at) ? at + 1 : at)
  const [from, to] = [whole(Math.max(0, start - CHARS_BEFORE)), whole(end + CHARS_AFTER)]
  const spaced = (piece: string) => piece.replace(TERMINAL_COLOUR, '').replace(/\s+/g, ' ')
  const [before, match, after] = [text.slice(from, start), text.slice(start, end), text.slice(end, to)]
  const line = `${spaced(before)}${match.replace(/\s/g, ' ')}${spaced(after)}`.trim()
  return `${from > 0 ? '…' : ''}${line}${to < text.length ? '…' : ''}`
}

/** Shows a card at the first of `terms` that its text has, or else from its start. */
export function hitMaker(terms: string[]) {
  const patterns = [...terms.map((term) => new RegExp(patternOf(term), 'i')), /\S/]
  function textAround(texts: string[]) {
    for (const pattern of patterns) {
      for (const text of texts) {
        const match = pattern.exec(text)
        if (match) return excerptOf(text, match.index, match.index + match[0].length)
      }
    }
    return ''
  }
  return ({ kind, label, turn, seq, time, messageId, parts, isError }: HitCard): Hit => ({
    ...{ kind, label, turn, seq, time, messageId },
    // With no word to show, a failure's message tells more than the arguments before it.
    text: textAround((isError && !terms.length ? parts.toReversed() : parts).map(textOfPart)),
  })
}

/** Attempts begin with the same messages. Each is listed once, under the first attempt that has it. */
export function foldHits<Found extends Hit>(byAttempt: Found[][]) {
  const keyOf = ({ kind, messageId, time, text }: Hit) => `${kind} ${messageId ?? time} ${text}`
  const seen = new Set<string>()
  return byAttempt.flatMap((hits, at) => {
    const own = at ? hits.filter((hit) => !seen.has(keyOf(hit))) : hits
    if (at < byAttempt.length - 1) for (const hit of own) seen.add(keyOf(hit))
    return own
  })
}
