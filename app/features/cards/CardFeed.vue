<script setup lang="ts">
import { defaultRangeExtractor, useVirtualizer } from '@tanstack/vue-virtual'
import { watchThrottled } from '@vueuse/core'
import { computed, nextTick, onMounted, useTemplateRef, watch } from 'vue'
import { t } from '../../locales/cards.ts'
import { t as editTexts } from '../../locales/edits.ts'
import { useStaging } from '../../services/staging.ts'
import { useCardEdits } from './card-edits.ts'
import { useFocusPlace } from './card-focus.ts'
import { useCardList } from './card-list.ts'
import { useCardMarks } from './card-marks.ts'
import { rowHeight } from './card-looks.ts'
import CardRow from './CardRow.vue'

const [list, marks, edits, staging] = [useCardList(), useCardMarks(), useCardEdits(), useStaging()]
const feed = useTemplateRef<HTMLElement>('feed')
const startsAtEnd = () => list.listed !== undefined && list.startsAtEnd(list.listed.query)
const virtualizer = useVirtualizer(
  computed(() => {
    const { position } = list
    return {
      count: list.order.length,
      getScrollElement: () => feed.value,
      estimateSize: () => rowHeight.value,
      overscan: 6,
      // The selected card stays in the page, or scrolling would take the focus away.
      rangeExtractor(range: Parameters<typeof defaultRangeExtractor>[0]) {
        const places = defaultRangeExtractor(range)
        return position < 0 || places.includes(position) ? places : [...places, position].sort((a, b) => a - b)
      },
    }
  }),
)
/** The full log has cards for the start of a turn. This view draws a line instead. */
const isConversation = computed(() => list.listed?.query.view === 'context' && startsAtEnd())
const firstChanged = computed(
  () => isConversation.value && staging.forecast?.cards.find(({ card }) => card)?.card?.index,
)
const rows = computed(() =>
  virtualizer.value.getVirtualItems().flatMap(({ index: place, start }) => {
    const index = list.order[place]
    const card = index === list.selectedCard?.index ? list.selectedCard : list.known.get(index ?? -1)
    const turnBefore = list.known.get(list.order[place - 1] ?? -1)?.turn ?? Infinity
    return card ? { card, place, start, opensTurn: isConversation.value && card.turn > turnBefore } : []
  }),
)

watch(rowHeight, () => virtualizer.value.measure())
watchThrottled(
  () => [virtualizer.value.range?.startIndex ?? 0, virtualizer.value.range?.endIndex ?? 0, list.order] as const,
  ([first, last]) => list.fetchAround(first, last),
  { throttle: 30 },
)

function scrollToStart() {
  if (list.position >= 0) virtualizer.value.scrollToIndex(list.position, { align: 'center' })
  else if (feed.value) feed.value.scrollTop = startsAtEnd() ? feed.value.scrollHeight : 0
}
// The virtualizer attaches a tick after mounting, and resets the scroll position as it does.
onMounted(() => nextTick(scrollToStart))
watch(
  () => list.listed,
  async (now, before) => {
    // When the session grows, only a list that was at its end follows.
    const hasGrown = JSON.stringify(now?.query) === JSON.stringify(before?.query)
    // The virtualizer learns of a scroll only at the next paint.
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = feed.value ?? {}
    const wasAtEnd = scrollHeight - scrollTop - clientHeight < rowHeight.value
    await nextTick()
    if (!hasGrown || (wasAtEnd && list.position < 0 && startsAtEnd())) scrollToStart()
  },
)

useFocusPlace('list', () => {
  if (list.selectedCard?.index !== list.selected) return undefined
  return feed.value?.querySelector<HTMLElement>('[aria-current=true]') ?? feed.value
})

watch(
  () => list.selectedCard,
  () => {
    const { range } = virtualizer.value
    if (list.position < 0 || !range) return
    const isNear = list.position >= range.startIndex - 1 && list.position <= range.endIndex + 1
    virtualizer.value.scrollToIndex(list.position, { align: isNear ? 'auto' : 'start' })
  },
  { flush: 'post' },
)
</script>

<template>
  <div ref="feed" class="feed" role="feed" tabindex="0" :aria-label="t(list.view)" :aria-busy="!rows.length">
    <div :style="{ height: `${virtualizer.getTotalSize()}px` }">
      <CardRow
        v-for="{ card, place, start, opensTurn } in rows"
        :key="card.index"
        class="placed"
        :class="{ opening: opensTurn, cut: card.index === firstChanged }"
        :card="card"
        :change="edits.changeOf(card)"
        :is-marked="marks.marked.has(card.index)"
        :style="{ top: `${start}px` }"
        tabindex="-1"
        :aria-posinset="place + 1"
        :aria-setsize="list.order.length"
        :aria-current="card.index === list.selected"
        @click="$event.shiftKey ? marks.extendTo(place) : list.inspect(card.index)"
        @mark="$event.shiftKey ? marks.extendTo(place) : marks.toggle(card.index)"
      />
      <template v-for="{ card, start } in rows" :key="card.index">
        <span v-if="card.index === firstChanged" class="cache-end" aria-hidden="true" :style="{ top: `${start}px` }">{{
          editTexts('cacheEnds')
        }}</span>
      </template>
    </div>
  </div>
</template>

<style scoped>
.feed {
  position: relative;
  flex: 1;
  overflow-y: auto;
  outline-offset: -2px;
  contain: strict;
}
.placed {
  position: absolute;
  inset-inline: 0;
  user-select: none;
}
.placed.opening {
  border-top-color: var(--line-strong);
}
.placed.cut {
  border-top: 1px dashed var(--warn);
}
.cache-end {
  position: absolute;
  right: 56px;
  padding: 0 6px;
  border-radius: 6px;
  background: var(--warn-fill);
  color: var(--warn);
  font-size: 9px;
  line-height: 10px;
  translate: 0 -50%;
  pointer-events: none;
}
</style>
