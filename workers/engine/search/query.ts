// What a search of many sessions asks for. Words and the cards' own filters mean what they mean in one log.
import { splitSearch } from '../api/search.ts'
import { projectNameOf, type SessionFacts, splitSessionSearch } from '../api/session-search.ts'
import type { Card } from '../api/types.ts'
import { parseSearch, type Search } from '../cards/search.ts'

const DAYS_OF_UNIT: Record<string, number> = { d: 1, w: 7 }
const NAMED_DAYS = new Map(Object.entries({ today: '0d', yesterday: '1d' }))
/** Every session repeats its system prompt and tool list, and its bookkeeping repeats what was said. */
const RECORD_KINDS = ['system', 'request', 'event', 'step', 'turn-start']

export interface Query {
  /** The part that the cards' language understands, as text and parsed. */
  inCards: string
  cards: Search
  /** The longest first. */
  terms: string[]
  /** A `role:` asks for cards that are no part of the conversation. */
  wantsRecords: boolean
  /** A filter asks for what only the whole log tells, such as whether a card was compacted. */
  needsWholeLog: boolean
  from: number
  until: number
  isInProject: (cwd?: string) => boolean
}

/** Whether the card is part of the conversation. A prompt that was sent and a summary each have a better card. */
export function isSaid({ kind, state, messageId, isError }: Pick<Card, 'kind' | 'state' | 'messageId' | 'isError'>) {
  if (kind === 'queue') return state !== 'record'
  if (kind === 'turn-end') return isError === true
  return kind === 'compaction' ? messageId !== undefined : !RECORD_KINDS.includes(kind)
}

/** The local midnight that begins `2026-09-01`, `2026-09`, `yesterday`, or the day `7d` or `2w` ago. NaN if there is none. */
function startOfDay(value: string, now: Date) {
  const [, count, unit = ''] = /^(\d+)([dw])$/i.exec(NAMED_DAYS.get(value.toLowerCase()) ?? value) ?? []
  const daysAgo = Number(count) * (DAYS_OF_UNIT[unit.toLowerCase()] ?? 0)
  if (count) return +new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)
  const [, year, month = '1', day = '1'] = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?$/.exec(value) ?? []
  const date = new Date(Number(year), Number(month) - 1, Number(day))
  return date.getMonth() === Number(month) - 1 ? +date : NaN
}

const asPath = (text: string) => `${text.toLowerCase().replaceAll('\\', '/').replace(/\/$/, '')}/`

/** A path means that folder and those below it. A name is looked for in the name of the working directory. */
function projectTest(project: string) {
  if (/[/\\]/.test(project)) return (cwd = '') => asPath(cwd).includes(asPath(project))
  return (cwd = '') => projectNameOf(cwd).toLowerCase().includes(project.toLowerCase())
}

export function parseQuery(text: string, now = new Date()): Query | { badDate: string } {
  const { filters, inCards: given } = splitSessionSearch(text)
  const { project = '', after, before } = filters
  const badDate = [after, before].find((day) => day && Number.isNaN(startOfDay(day, now)))
  if (badDate) return { badDate }
  const split = splitSearch(given)
  // With only a project or a date to go by, a session is best told by its prompts.
  const inCards = split.terms.length || split.filters.length ? given : 'role:user'
  return {
    inCards,
    cards: parseSearch(inCards),
    terms: split.terms.toSorted((a, b) => b.length - a.length),
    wantsRecords: split.filters.some(([name, value]) => name === 'role' && RECORD_KINDS.includes(value)),
    needsWholeLog: split.filters.some(([name]) => !['role', 'tool', 'turn'].includes(name)),
    from: after ? startOfDay(after, now) : -Infinity,
    until: before ? startOfDay(before, now) : Infinity,
    isInProject: projectTest(project),
  }
}

export const isInTime = ({ from, until }: Query, time: number) => time >= from && time < until

/** A title has no role and no date, so only a search for words alone finds it. */
export const matchesTitle = ({ cards, from, until }: Query, { title }: SessionFacts) =>
  !cards.hasFilters && from === -Infinity && until === Infinity && cards.matches(title, [])
