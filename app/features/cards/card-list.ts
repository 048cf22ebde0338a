// Which cards are listed and which is selected. The page holds only their order, and the cards that were in view.
import { until } from '@vueuse/core'
import { proxy } from 'comlink'
import { defineStore } from 'pinia'
import { computed, shallowReactive, shallowRef, watch } from 'vue'
import { keyOf } from '../../../workers/engine/api/edits.ts'
import { patternOf, splitSearch } from '../../../workers/engine/api/search.ts'
import type { Card, CardQuery, Progress } from '../../../workers/engine/api/types.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { wantedFocus } from './card-focus.ts'

const PAGE_CARDS = 80
const KEPT_CARDS = 3000

export const useCardList = defineStore('card-list', () => {
  const log = useOpenLog()
  const view = shallowRef<CardQuery['view']>('context')
  const search = shallowRef('')
  const bySize = shallowRef(false)
  const showsRecords = shallowRef(false)
  const query = computed((): CardQuery => ({
    view: view.value,
    search: search.value.trim(),
    sort: bySize.value ? 'size' : 'order',
    withRecords: showsRecords.value,
  }))
  /** Card indexes as they are listed, the query that they answer, and how many of DSH's records it can fold away. */
  const listed = shallowRef<{ order: Uint32Array; query: CardQuery; records: number }>()
  /** False while the list still shows the answer to an earlier query. */
  const isCurrent = computed(() => JSON.stringify(listed.value?.query) === JSON.stringify(query.value))
  /** The words that led here from a search of all sessions. */
  const broughtWords = shallowRef('')
  /** What to mark in the cards. */
  const marking = computed(() => {
    const { terms } = splitSearch(listed.value?.query.search || broughtWords.value)
    return terms.length ? new RegExp(terms.map(patternOf).join('|'), 'gi') : undefined
  })
  const searching = shallowRef<Progress>()
  const known = shallowReactive(new Map<number, Card>())
  const selected = shallowRef<number>()
  /** On a narrow screen the inspector covers the list, so selecting does not always open it. */
  const isInspecting = shallowRef(false)
  const tab = shallowRef<'rendered' | 'edit' | 'diff' | 'raw'>('rendered')

  const order = computed(() => listed.value?.order ?? new Uint32Array())
  const position = computed(() => (selected.value === undefined ? -1 : order.value.indexOf(selected.value)))
  const selectedCard = shallowRef<Card>()
  /** A conversation opens on its newest cards; results open on their first. */
  const startsAtEnd = ({ search, sort }: CardQuery) => !search && sort === 'order'

  function remember(cards: Card[]) {
    for (const card of cards) {
      known.delete(card.index)
      known.set(card.index, card)
    }
    for (const index of known.keys()) {
      if (known.size <= KEPT_CARDS) break
      known.delete(index)
    }
  }

  async function fetchCards(indexes: Uint32Array) {
    if (!indexes.every((index) => known.has(index))) remember(await log.call((api) => api.cards(indexes)))
  }

  /** Loads the cards at and around these places in the list. */
  const fetchAround = (first: number, last: number) =>
    fetchCards(order.value.slice(Math.max(first - PAGE_CARDS / 2, 0), last + PAGE_CARDS / 2))

  /** A live session has grown. The user keeps their place, and an editor that is open stays open. */
  async function refetchKnown() {
    const count = log.summary?.cards ?? 0
    const indexes = Uint32Array.from(known.keys()).filter((index) => index < count)
    const cards = await log.call((api) => api.cards(indexes))
    known.clear()
    for (const card of cards) known.set(card.index, card)
    const [was, is] = [selectedCard.value, known.get(selected.value ?? -1)]
    if (was && (was.state !== is?.state || was.messageId !== is.messageId)) selected.value = undefined
  }

  watch(
    () => log.summary,
    (now, before) => {
      if (now && before) return void refetchKnown()
      listed.value = selected.value = searching.value = undefined
      view.value = 'context'
      tab.value = 'rendered'
      search.value = broughtWords.value = ''
      bySize.value = isInspecting.value = showsRecords.value = false
      known.clear()
    },
    { flush: 'sync' },
  )

  // A search starts on the full log. The user can then narrow it, and returns to the conversation if the card is there.
  let cameFromContext = false
  watch(
    () => Boolean(search.value),
    (isSearching) => {
      broughtWords.value = ''
      if (isSearching) [cameFromContext, view.value] = [view.value === 'context', 'log']
      else if (cameFromContext && (selectedCard.value?.state ?? 'live') === 'live') view.value = 'context'
    },
    { flush: 'sync' },
  )

  watch(
    () => log.summary && { ...query.value },
    async (query, _, onCleanup) => {
      if (!query) return
      const run = new AbortController()
      onCleanup(() => run.abort())
      const onProgress = proxy((progress: Progress) => {
        if (!run.signal.aborted) searching.value = progress
      })
      try {
        const found = await log.call((api) =>
          api.query(query, startsAtEnd(query) ? [-PAGE_CARDS] : [0, PAGE_CARDS], onProgress),
        )
        if (!found) return
        remember(found.cards)
        if (!run.signal.aborted) listed.value = { order: found.order, records: found.records, query }
      } finally {
        if (!run.signal.aborted) searching.value = undefined
        // Progress travels on a channel of its own, and may come after the result.
        run.abort()
      }
    },
    { immediate: true },
  )

  // The focus follows the selection, unless the user is going through the outline of turns.
  watch(
    selected,
    (index) => (wantedFocus.value = index === undefined || document.activeElement?.closest('nav') ? undefined : 'list'),
    { flush: 'sync' },
  )
  watch(selected, async (index) => {
    if (index !== undefined) await fetchCards(Uint32Array.of(index))
    if (index === selected.value) selectedCard.value = index === undefined ? undefined : known.get(index)
  })

  function selectAt(place: number) {
    selected.value = order.value[Math.max(0, Math.min(place, order.value.length - 1))]
  }

  function inspect(index: number) {
    selected.value = index
    isInspecting.value = true
  }

  /** A card that was clicked before the diagnosis. It has no index yet, so it is looked for among the newest. */
  const clickedEarly = shallowRef<Card>()
  watch(listed, () => {
    const key = clickedEarly.value?.messageId && keyOf(clickedEarly.value)
    clickedEarly.value = undefined
    const card = [...known.values()].find((each) => keyOf(each) === key)
    if (card) inspect(card.index)
  })

  /** Selects any card, widening the list if it is not there. */
  async function reveal(index: number) {
    selected.value = index
    if (order.value.includes(index)) return
    search.value = ''
    for (const widen of [() => (view.value = 'log'), () => (showsRecords.value = true)]) {
      await until(isCurrent).toBe(true)
      if (selected.value !== index || order.value.includes(index)) return
      widen()
    }
  }

  /** The earliest listed card of a turn, given by its place in the summary. */
  function firstOfTurn(at: number) {
    const turns = log.summary?.turns ?? []
    const [from = Infinity, to = Infinity] = [turns[at]?.firstCard, turns[at + 1]?.firstCard]
    const first = order.value.reduce((least, index) => (index >= from && index < least ? index : least), to)
    return first < to ? first : undefined
  }

  /** A new version of a message lies later in the log than its turn, so the card's own word comes first. */
  const selectedTurn = computed(() => {
    const card = known.get(selected.value ?? -1)
    if (card) return card.turn - 1
    return log.summary?.turns.findLastIndex(({ firstCard }) => firstCard <= (selected.value ?? -1)) ?? -1
  })

  /** Passes over turns that have no card in the list. */
  function stepTurn(step: 1 | -1) {
    const count = log.summary?.turns.length ?? 0
    const start = selected.value === undefined && step < 0 ? count : selectedTurn.value
    for (let at = start + step; at >= 0 && at < count; at += step) {
      const index = firstOfTurn(at)
      if (index !== undefined) return void (selected.value = index)
    }
  }

  return {
    ...{ view, search, bySize, showsRecords, broughtWords, marking },
    ...{ listed, isCurrent, order, searching, known, startsAtEnd, fetchAround },
    ...{ selected, selectedCard, selectedTurn, position, isInspecting, tab, clickedEarly },
    ...{ selectAt, inspect, reveal, firstOfTurn, stepTurn },
  }
})
