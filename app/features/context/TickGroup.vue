<script setup lang="ts" generic="Item">
// A list that is ticked as a whole or item by item. Its rows are drawn only once it is opened.
import { ChevronRight } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import { t } from '../../locales/context.ts'
import { formatEstimate } from '../../locales/formats.ts'

const PAGE = 100

const props = defineProps<{
  name: string
  hint?: string
  items: Item[]
  startsOpen: boolean
  isTicked: (item: Item) => boolean
  tokensOf: (item: Item) => number
}>()
const emit = defineEmits<{ tick: [items: Item[], isOn: boolean] }>()
defineSlots<{ default(props: { item: Item }): unknown; below?(props: { item: Item }): unknown }>()

const isOpen = shallowRef(props.startsOpen)
const shown = shallowRef(PAGE)
const ticked = computed(() => props.items.filter(props.isTicked))
const isAll = computed(() => ticked.value.length === props.items.length)
/** With none ticked, what ticking all would come to. */
const tokens = computed(() =>
  (ticked.value.length ? ticked.value : props.items).map(props.tokensOf).reduce((sum, each) => sum + each, 0),
)
</script>

<template>
  <li>
    <div class="head row">
      <input
        type="checkbox"
        :aria-label="name"
        :checked="isAll"
        :indeterminate="!isAll && ticked.length > 0"
        @change="emit('tick', items, !isAll)"
      />
      <button class="row grow" :aria-expanded="isOpen" @click="isOpen = !isOpen">
        <span class="grow">
          <strong>{{ name }}</strong>
          <span v-if="hint" class="hint small-print">{{ hint }}</span>
        </span>
        <span class="small-print">{{ t('ticked', { ticked: ticked.length, count: items.length }) }}</span>
        <span class="amount" :class="{ quiet: !ticked.length }">{{ formatEstimate(tokens) }}</span>
        <ChevronRight class="chevron quiet" />
      </button>
    </div>
    <ul v-if="isOpen" :aria-label="name">
      <li v-for="(item, at) in items.slice(0, shown)" :key="at" class="item">
        <label class="row">
          <input type="checkbox" :checked="isTicked(item)" @change="emit('tick', [item], !isTicked(item))" />
          <span class="grow"><slot :item="item" /></span>
          <span class="amount small-print">{{ formatEstimate(tokensOf(item)) }}</span>
        </label>
        <slot name="below" :item="item" />
      </li>
      <li v-if="items.length > shown" class="item">
        <button class="link" data-repeats @click="shown += PAGE">
          {{ t('showMore', { count: items.length - shown }) }}
        </button>
      </li>
    </ul>
  </li>
</template>

<style scoped>
.head {
  gap: 10px;
  padding-left: 12px;
}
.head:hover,
.item:hover {
  background: var(--hover);
}
.head button {
  padding: 7px 10px 7px 0;
  outline-offset: -2px;
  text-align: start;
}
.hint {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
.amount {
  flex: none;
  min-width: 44px;
  font-variant-numeric: tabular-nums;
  text-align: end;
}
.head .small-print:not(.hint) {
  white-space: nowrap;
}
[aria-expanded='true'] .chevron {
  rotate: 90deg;
}
ul {
  padding: 0 0 4px;
  list-style: none;
}
.item {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 24px;
  align-items: center;
  padding: 0 6px 0 38px;
}
label {
  min-height: 26px;
  padding-right: 4px;
}
.link {
  justify-self: start;
}
</style>
