// An index of many logs. Their heads are in memory, and a log's cards are loaded only if its head does not rule it out.
import type { Found, FoundConversation, SessionFacts } from '../api/session-search.ts'
import type { Hints } from '../api/types.ts'
import type { Bytes } from '../container/bytes.ts'
import { indexStamp } from '../cards/log-index.ts'
import { foldHits, hitMaker, textOfPart } from './hits.ts'
import { openSearched, type SearchedCard } from './open-searched.ts'
import { isInTime, isSaid, matchesTitle, parseQuery, type Query } from './query.ts'
import { signatureOf, signatureTest } from './signature.ts'

/** Raise it whenever the same cards would give other records. */
const SEARCH_INDEX_VERSION = 1
const MOST_LISTED_HITS = 100
const CONVERSATIONS_AT_ONCE = 20

export interface LogHead {
  stamp: string
  /** Missing if the file is no log. */
  facts?: SessionFacts
  /** Of the cards that are part of the conversation. */
  signature: Bytes
  firstTime: number
  lastTime: number
}

export interface IndexedLog {
  head: LogHead
  said: SearchedCard[]
  records: SearchedCard[]
}

export interface IndexedAttempt {
  logId: string
  head: LogHead
}

export const stampOfHead = (fileStamp: string) => `${SEARCH_INDEX_VERSION} ${indexStamp()} ${fileStamp}`

export async function indexForSearch(file: Blob, hints: Hints, fileStamp: string): Promise<IndexedLog> {
  const opened = await openSearched(file, hints)
  const [said, records]: [SearchedCard[], SearchedCard[]] = [[], []]
  let [firstTime, lastTime] = [Infinity, -Infinity]
  for await (const card of opened.ok ? opened.value.cards('', () => true) : []) {
    ;(isSaid(card) ? said : records).push(card)
    firstTime = Math.min(firstTime, card.time)
    lastTime = Math.max(lastTime, card.time)
  }
  const signature = signatureOf(said.flatMap(({ label, parts }) => [label, ...parts.map(textOfPart)]))
  const facts = opened.ok ? opened.value.facts : undefined
  return { head: { stamp: stampOfHead(fileStamp), facts, signature, firstTime, lastTime }, said, records }
}

type CardsOf = (logId: string, group: 'said' | 'records') => Promise<SearchedCard[]>

function conversationSearcher(query: Query, cardsOf: CardsOf) {
  const [mayHold, hitOf] = [signatureTest(query.terms), hitMaker(query.terms)]
  const matches = (card: SearchedCard) =>
    isInTime(query, card.time) && query.cards.passes(card) && query.cards.matches(card.label, card.parts)

  async function hitsIn({ logId, head }: IndexedAttempt) {
    const isInSpan = head.lastTime >= query.from && head.firstTime < query.until
    if (!isInSpan || !(query.wantsRecords || mayHold(head.signature))) return []
    const cards = await cardsOf(logId, query.wantsRecords ? 'records' : 'said')
    return cards.filter(matches).map((card) => ({ ...hitOf(card), logId, card: card.index }))
  }

  return async (all: IndexedAttempt[]): Promise<FoundConversation[]> => {
    const attempts = all.filter(({ head: { facts } }) => facts && query.isInProject(facts.cwd))
    const hits = foldHits(await Promise.all(attempts.map(hitsIn)))
    const { logId = '', head } = attempts[0] ?? {}
    if (!head?.facts || !(hits.length || matchesTitle(query, head.facts))) return []
    return [{ logId, facts: head.facts, hits: hits.slice(0, MOST_LISTED_HITS), count: hits.length }]
  }
}

/** The first `most` of the conversations that match. Each has the attempt that stands for it first. */
export async function searchIndex(
  conversations: IndexedAttempt[][],
  text: string,
  { most, cardsOf, signal }: { most: number; cardsOf: CardsOf; signal: AbortSignal },
): Promise<Found> {
  const query = parseQuery(text)
  if ('badDate' in query) return { conversations: [], hasMore: false, ...query }
  const search = conversationSearcher(query, cardsOf)
  const found: FoundConversation[] = []
  for (let at = 0; at < conversations.length && found.length <= most && !signal.aborted; at += CONVERSATIONS_AT_ONCE)
    found.push(...(await Promise.all(conversations.slice(at, at + CONVERSATIONS_AT_ONCE).map(search))).flat())
  return { conversations: found.slice(0, most), hasMore: found.length > most }
}

/** For logs without records of their attempts: a log goes with any copy of its session, and a fork with its parent. */
export function byDescent(logs: IndexedAttempt[]) {
  const parents = new Map(logs.flatMap(({ head: { facts } }) => (facts ? ([[facts.sessionId, facts]] as const) : [])))
  function originOf({ logId, head }: IndexedAttempt) {
    let facts = head.facts
    for (let steps = 0; facts?.parentSession && !facts.isSubagent && steps < logs.length; steps++) {
      const parent = parents.get(facts.parentSession)
      if (!parent) return facts.parentSession
      facts = parent
    }
    return facts?.sessionId ?? logId
  }
  return [...Map.groupBy(logs, originOf).values()]
}
