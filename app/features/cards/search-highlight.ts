// Marks the search terms in the list and the inspector, without touching what Vue has drawn.
import { useMutationObserver } from '@vueuse/core'
import { onUnmounted, type Ref, watch } from 'vue'
import { useCardList } from './card-list.ts'

/** In the inspector, the class `said` is on what the log says, as against our own labels. */
const PLACES = 'article p, [role=tabpanel] .said'
const MOST_RANGES = 2000

/** A match may run over several nodes, as it does in code that has its colours. */
function rangesIn(place: Element, pattern: RegExp) {
  const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT)
  let node = walker.nextNode() as Text | null
  let nodeStart = 0
  /** The node that holds a character, and that character's place in it. It is asked in rising order. */
  function locate(character: number) {
    while (node && character >= nodeStart + node.length) {
      nodeStart += node.length
      node = walker.nextNode() as Text | null
    }
    return [node as Text, character - nodeStart] as const
  }
  const ranges: StaticRange[] = []
  for (const { index, 0: found } of place.textContent.matchAll(pattern)) {
    const [[startContainer, startOffset], [endContainer, last]] = [locate(index), locate(index + found.length - 1)]
    if (ranges.push(new StaticRange({ startContainer, startOffset, endContainer, endOffset: last + 1 })) >= MOST_RANGES)
      break
  }
  return ranges
}

function scrollTo({ startContainer, startOffset }: StaticRange, panel: Element) {
  const range = new Range()
  range.setStart(startContainer, startOffset)
  range.setEnd(startContainer, startOffset + 1)
  const [found, visible] = [range.getBoundingClientRect(), panel.getBoundingClientRect()]
  if (found.bottom > visible.bottom || found.top < visible.top)
    panel.scrollTop += found.top - visible.top - visible.height / 3
}

export function useSearchHighlight(root: Readonly<Ref<HTMLElement | null>>) {
  if (!('highlights' in CSS)) return
  const list = useCardList()
  const panelOf = ({ startContainer }: StaticRange) => startContainer.parentElement?.closest('[role=tabpanel]')
  let scrolledTo: Node | undefined

  function mark() {
    const [terms, places] = [list.marking, root.value?.querySelectorAll(PLACES) ?? []]
    const ranges = terms ? [...places].flatMap((place) => rangesIn(place, terms)).slice(0, MOST_RANGES) : []
    CSS.highlights.set('found', new Highlight(...ranges))
    const first = ranges.find(panelOf)
    const panel = first && panelOf(first)
    if (panel && first.startContainer !== scrolledTo) scrollTo(first, panel)
    scrolledTo = first?.startContainer
  }

  watch(() => list.marking, mark, { immediate: true, flush: 'post' })
  useMutationObserver(() => list.marking && root.value, mark, { subtree: true, childList: true, characterData: true })
  onUnmounted(() => CSS.highlights.delete('found'))
}
