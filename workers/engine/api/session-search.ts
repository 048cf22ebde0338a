// A search of many sessions: the filters that it adds to the cards' language, and what it finds.
import { patternOf, splitSearch } from './search.ts'
import type { Card } from './types.ts'

/**
 * A phrase is a token too, so that nothing inside one is taken for a filter. A date is `today` or `yesterday`, or begins
 * with a digit.
 */
const TOKEN =
  /(?:(project|(?:after|before)(?=:"?(?:\d|today|yesterday)))|role|tool|turn|tokens|is):(?:"([^"]*)"?|“([^”]*)”?|(\S+))|"[^"]*"?|“[^”]*”?|\S+/gi

export type SessionFilter = 'project' | 'after' | 'before'

export interface SessionFacts {
  sessionId: string
  /** Its own, or else the start of its first prompt. */
  title: string
  cwd?: string
  parentSession?: string
  isSubagent: boolean
  turns: number
  /** Of its last event. A file's own time changes when it is copied or upgraded. */
  lastTime: number
}

export interface Hit extends Pick<Card, 'kind' | 'label' | 'turn' | 'seq' | 'time' | 'messageId'> {
  /** The match and what stands around it, on one line. */
  text: string
}

/** `inCards` is the rest of the text, in the language that one log's cards are searched with. */
export function splitSessionSearch(text: string) {
  const filters: Partial<Record<SessionFilter, string>> = {}
  const rest: string[] = []
  for (const [token, name, phrase, curlyPhrase, word] of text.matchAll(TOKEN)) {
    if (name) filters[name.toLowerCase() as SessionFilter] = phrase ?? curlyPhrase ?? word
    else rest.push(token)
  }
  return { filters, inCards: rest.join(' ') }
}

/** An empty value takes the filter out. */
export function withFilter(text: string, name: SessionFilter, value: string) {
  const { filters, inCards } = splitSessionSearch(text)
  const tokens = Object.entries({ ...filters, [name]: value }).map(
    ([each, its]) => its && `${each}:${/\s/.test(its) ? `"${its}"` : its}`,
  )
  return [inCards, ...tokens].filter(Boolean).join(' ')
}

/** Splits a hit's text into pieces, of which every second one is a word that was searched for. */
export function splitterOf(search: string) {
  const terms = splitSearch(splitSessionSearch(search).inCards).terms.toSorted((a, b) => b.length - a.length)
  const anyTerm = new RegExp(`(${terms.map(patternOf).join('|')})`, 'i')
  return (text: string) => (terms.length ? text.split(anyTerm) : [text])
}

export const projectNameOf = (cwd: string) => cwd.split(/[/\\]/).findLast(Boolean) ?? cwd

/** A log to index. */
export interface SearchedLog {
  id: string
  /** Changes whenever the file does. */
  stamp: string
}

export interface FoundConversation {
  /** The log that stands for the conversation. */
  logId: string
  facts: SessionFacts
  /** The first of `count`. `card` is an index in the hit's own log, which is another for an earlier attempt. */
  hits: (Hit & { logId: string; card: number })[]
  count: number
}

export interface Found {
  conversations: FoundConversation[]
  hasMore: boolean
  /** The value of `after:` or `before:` that names no day. Nothing was searched then. */
  badDate?: string
}
