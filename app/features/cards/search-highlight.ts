// Marks the search terms in the list and the inspector, without touching what Vue has drawn.
import { useMutationObserver } from '@vueuse/core'
import { computed, onUnmounted, type Ref, watch } from 'vue'
import { patternOf, splitSearch } from '../../../workers/engine/api/search.ts'
import { useCardList } from './card-list.ts'

const PLACES = 'article p, [role=tabpanel] :is(.markdown, .code-block)'
const MOST_RANGES = 2000

function* rangesIn(place: Element, pattern: RegExp) {
  const texts = document.createTreeWalker(place, NodeFilter.SHOW_TEXT)
  for (let node; (node = texts.nextNode());) {
    for (const { index, 0: found } of node.textContent?.matchAll(pattern) ?? [])
      yield new StaticRange({
        startContainer: node,
        startOffset: index,
        endContainer: node,
        endOffset: index + found.length,
      })
  }
}

function scrollTo({ startContainer, startOffset }: StaticRange, panel: Element) {
  const range = new Range()
  range.setStart(startContainer, startOffset)
  const [found, visible] = [range.getBoundingClientRect(), panel.getBoundingClientRect()]
  if (found.bottom > visible.bottom) panel.scrollTop += found.top - visible.top - visible.height / 3
}

export function useSearchHighlight(root: Readonly<Ref<HTMLElement | null>>) {
  if (!('highlights' in CSS)) return
  const list = useCardList()
  const pattern = computed(() => {
    const { terms } = splitSearch(list.listed?.query.search ?? '')
    return terms.length ? new RegExp(terms.map(patternOf).join('|'), 'gi') : undefined
  })
  const panelOf = ({ startContainer }: StaticRange) => startContainer.parentElement?.closest('[role=tabpanel]')
  let scrolledTo: Node | undefined

  function mark() {
    const [terms, places] = [pattern.value, root.value?.querySelectorAll(PLACES) ?? []]
    const ranges = terms ? [...places].flatMap((place) => [...rangesIn(place, terms)]).slice(0, MOST_RANGES) : []
    CSS.highlights.set('found', new Highlight(...ranges))
    const first = ranges.find(panelOf)
    const panel = first && panelOf(first)
    if (panel && first.startContainer !== scrolledTo) scrollTo(first, panel)
    scrolledTo = first?.startContainer
  }

  watch(pattern, mark, { immediate: true, flush: 'post' })
  useMutationObserver(() => pattern.value && root.value, mark, { subtree: true, childList: true, characterData: true })
  onUnmounted(() => CSS.highlights.delete('found'))
}
