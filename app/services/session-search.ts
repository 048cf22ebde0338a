// The search box of a screen that lists many logs, and what it finds.
import { useDocumentVisibility, useEventListener, useIntervalFn, useWindowFocus, watchThrottled } from '@vueuse/core'
import { computed, type Ref, shallowRef, watch } from 'vue'
import { type Found, splitSessionSearch } from '../../workers/engine/api/session-search.ts'
import { useLibrary } from './library.ts'
import { notifyFailure } from './notices.ts'
import { hrefOf, navigate, route } from './route.ts'
import { INDEX_CHANNEL } from './search-index.ts'
import { indexerOf } from './search-indexer.ts'
import type { SearchSource } from './search-sources.ts'

const PAGE_CONVERSATIONS = 20
const REFRESH_WHILE_READING_MS = 400
/** DSH tells the page of no session but the tab's own. */
const LOOK_EVERY_MS = 3000

const otherScreens = new BroadcastChannel(INDEX_CHANNEL)

/** `only` holds the ids of the logs that the screen's own filter lets through. */
export function useSessionSearch(source: SearchSource, only?: Readonly<Ref<ReadonlySet<string> | undefined>>) {
  const [library, indexer, visibility] = [useLibrary(), indexerOf(source), useDocumentVisibility()]
  const text = shallowRef(route.value.find ?? '')
  const most = shallowRef(PAGE_CONVERSATIONS)
  const found = shallowRef<Found & { text: string; projects: string[]; searched: number; wasReading: boolean }>()
  const isSearching = computed(() => text.value.replaceAll('"', '').trim() !== '')

  async function search() {
    if (!isSearching.value) return void (found.value = undefined)
    if (!indexer.entries.value) return
    const [asked, wasReading] = [text.value, indexer.waiting.value > 0]
    const answer = await indexer.call((api) => api.search(asked, most.value, only?.value))
    if (answer && asked === text.value) found.value = { ...answer, text: asked, wasReading }
  }
  const run = () => void search().catch(notifyFailure)
  const isShown = computed(() => isSearching.value && visibility.value === 'visible')
  const updateIfShown = () => isShown.value && void indexer.update()

  watch(text, () => (most.value = PAGE_CONVERSATIONS), { flush: 'sync' })
  watch([text, most, () => !indexer.entries.value, () => indexer.waiting.value > 0], run, { immediate: true })
  watchThrottled([indexer.revision, () => only?.value], run, { throttle: REFRESH_WHILE_READING_MS })
  watch([isShown, useWindowFocus(), () => library.entries], updateIfShown)
  useEventListener(otherScreens, 'message', updateIfShown)
  if (isSearching.value) void indexer.update()
  else if (source.isLive) void indexer.updateIfUsed()
  if (source.isLive) useIntervalFn(() => isShown.value && void indexer.updateIfRested(), LOOK_EVERY_MS)

  /** Runs before a link to the log is followed. Going back then shows this search again. */
  function prepareToOpen(logId: string) {
    const entry = indexer.entries.value?.get(logId)
    if (entry?.place) library.link(entry)
    navigate({ ...route.value, find: text.value }, { replace: true })
  }

  function linkTo(log: string, card?: number) {
    const find = splitSessionSearch(found.value?.text ?? '').inCards
    return hrefOf(card === undefined ? { log } : { log, card: String(card), find })
  }

  /** The attributes of `<SearchResults>`. */
  const results = computed(() => ({
    found: found.value,
    isBusy: found.value?.text !== text.value || found.value.wasReading || indexer.waiting.value > 0,
    total: indexer.entries.value?.size ?? 0,
    waiting: indexer.waiting.value,
    linkTo,
    nameOf: (logId: string) => indexer.entries.value?.get(logId)?.name,
    onOpen: prepareToOpen,
    onMore: () => (most.value += PAGE_CONVERSATIONS),
  }))

  return { text, isSearching, results }
}
