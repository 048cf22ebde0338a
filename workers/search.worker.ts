// Keeps the index of many logs up to date, and searches it.
import { expose } from 'comlink'
import type { SearchedLog } from './engine/api/session-search.ts'
import type { Hints } from './engine/api/types.ts'
import { MIB } from './engine/limits.ts'
import { textOfPart } from './engine/search/hits.ts'
import type { SearchedCard } from './engine/search/open-searched.ts'
import { byDescent, indexForSearch, type LogHead, searchIndex, stampOfHead } from './engine/search/session-index.ts'
import { type CardGroup, indexedLogIds, readCards, readHeads, storeIndexed } from './search-records.ts'
import { startInBrowser } from './start-in-browser.ts'

/** Cards beyond this are loaded again for each search that needs them. */
const KEPT_CHARACTERS = 96 * MIB
const CHARACTERS_PER_CARD = 200

interface Loaded {
  head: LogHead
  cards: Partial<Record<CardGroup, SearchedCard[]>>
  characters: number
  /** It did not fit into the browser's storage, so `cards` is the only copy. */
  isUnstored?: boolean
}

const started = startInBrowser()
const loaded = new Map<string, Loaded>()
let keptCharacters = 0
let listed: { logs: SearchedLog[]; conversations?: string[][] } = { logs: [] }
let runningSearch = new AbortController()

function unload(logId: string) {
  keptCharacters -= loaded.get(logId)?.characters ?? 0
  loaded.delete(logId)
}

function keep(logId: string, log: Loaded, group: CardGroup, cards: SearchedCard[]) {
  const texts = cards.flatMap(({ parts }) => parts.map(textOfPart))
  const characters = texts.reduce((sum, { length }) => sum + length, CHARACTERS_PER_CARD * cards.length)
  if (loaded.get(logId) !== log || log.cards[group] || keptCharacters + characters > KEPT_CHARACTERS) return
  log.cards[group] = cards
  log.characters += characters
  keptCharacters += characters
}

async function cardsOf(logId: string, group: CardGroup) {
  const log = loaded.get(logId)
  if (!log || log.cards[group]) return log?.cards[group] ?? []
  const cards = await readCards(logId, group)
  if (cards) keep(logId, log, group, cards)
  return cards ?? []
}

function indexedConversations() {
  const logs = listed.logs.flatMap(({ id }) => {
    const head = loaded.get(id)?.head
    return head ? { logId: id, head } : []
  })
  logs.sort((a, b) => (b.head.facts?.lastTime ?? 0) - (a.head.facts?.lastTime ?? 0))
  if (!listed.conversations) return byDescent(logs)
  const idsOf = new Map(listed.conversations.flatMap((ids) => ids.map((id) => [id, ids] as const)))
  return Array.from(
    Map.groupBy(logs, ({ logId }) => idsOf.get(logId) ?? logId),
    ([ids, attempts]) => attempts.sort((a, b) => ids.indexOf(a.logId) - ids.indexOf(b.logId)),
  )
}

const api = {
  /**
   * Takes the logs to search from now on, and the ids of those that form conversations, each with the
   * attempt that stands for it first. Gives the ids of the logs that must be indexed.
   */
  async list(logs: SearchedLog[], conversations?: string[][]) {
    const stored = new Set(await indexedLogIds().catch(() => []))
    const stamps = new Map(logs.map(({ id, stamp }) => [id, stampOfHead(stamp)]))
    for (const [id, { isUnstored }] of loaded) if (!stamps.has(id) || !(isUnstored ?? stored.has(id))) unload(id)
    // A log that has grown is searched as it was, until it has been read again.
    const isCurrent = (id: string) => loaded.get(id)?.head.stamp === stamps.get(id)
    const wanted = [...stamps.keys()].filter((id) => stored.has(id) && !isCurrent(id))
    for (const [at, head] of (wanted.length ? await readHeads(wanted) : []).entries()) {
      const id = wanted[at] as string
      if (!head || head.stamp !== stamps.get(id)) continue
      unload(id)
      loaded.set(id, { head, cards: {}, characters: 0 })
    }
    listed = { logs, conversations }
    return [...stamps.keys()].filter((id) => !isCurrent(id))
  },

  async index({ id, stamp }: SearchedLog, file: Blob, hints: Hints) {
    await started
    const { head, ...cards } = await indexForSearch(file, hints, stamp)
    const log = await storeIndexed(id, { head, ...cards }).then(
      (): Loaded => ({ head, cards: {}, characters: 0 }),
      (): Loaded => ({ head, cards, characters: 0, isUnstored: true }),
    )
    unload(id)
    loaded.set(id, log)
    keep(id, log, 'said', cards.said)
  },

  /** `only` narrows it to the conversations of these logs. Gives nothing if a later search overtakes this one. */
  async search(text: string, most: number, only?: ReadonlySet<string>) {
    runningSearch.abort()
    const { signal } = (runningSearch = new AbortController())
    const all = indexedConversations()
    const wanted = only ? all.filter((attempts) => attempts.some(({ logId }) => only.has(logId))) : all
    const found = await searchIndex(wanted, text, { most, cardsOf, signal })
    const facts = all.flat().map(({ head }) => head.facts)
    const projects = [...new Set(facts.flatMap((each) => each?.cwd ?? []))]
    return signal.aborted ? undefined : { ...found, projects, searched: facts.filter(Boolean).length }
  },
}

export type SearchWorkerApi = typeof api
expose(api)
