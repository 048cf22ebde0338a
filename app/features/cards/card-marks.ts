// The cards that are ticked, for acting on several at once.
import { defineStore } from 'pinia'
import { shallowRef, watch } from 'vue'
import { useOpenLog } from '../../services/open-log.ts'
import { useCardList } from './card-list.ts'

export const useCardMarks = defineStore('card-marks', () => {
  const [log, list] = [useOpenLog(), useCardList()]
  const marked = shallowRef<ReadonlySet<number>>(new Set())
  const indexes = () => [...marked.value].sort((a, b) => a - b)
  const clear = () => (marked.value = new Set())

  function toggle(index: number) {
    const next = new Set(marked.value)
    if (!next.delete(index)) next.add(index)
    marked.value = next
    list.selected = index
  }

  /** Ticks all from the selected card to this place in the list. */
  function extendTo(place: number) {
    const from = list.position < 0 ? place : list.position
    list.selectAt(place)
    const [first, last] = [Math.min(from, list.position), Math.max(from, list.position)]
    marked.value = new Set([...marked.value, ...list.order.subarray(Math.max(first, 0), last + 1)])
  }

  /** The ticked cards, or else the selected one. They are no longer ticked afterwards. */
  async function take() {
    if (!marked.value.size && list.selectedCard?.index === list.selected)
      return list.selectedCard ? [list.selectedCard] : []
    const taken = Uint32Array.from(marked.value.size || list.selected === undefined ? indexes() : [list.selected])
    clear()
    return log.call((api) => api.cards(taken))
  }

  // What is ticked must be in sight: a card that a new search hides would be excluded unseen.
  watch(() => JSON.stringify([log.entry?.id, list.listed?.query]), clear)

  return { marked, indexes, toggle, extendTo, take, clear, markAll: () => (marked.value = new Set(list.order)) }
})
