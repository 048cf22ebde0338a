<script setup lang="ts">
import { X } from '@lucide/vue'
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui'
import { computed, shallowRef, useTemplateRef, watch } from 'vue'
import type { Card } from '../../../workers/engine/api/types.ts'
import type { ShownBody } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import { formatEstimate, formatTime } from '../../locales/formats.ts'
import { t as common } from '../../locales/shell.ts'
import { useOpenLog } from '../../services/open-log.ts'
import RawTab from './RawTab.vue'
import RenderedTab from './RenderedTab.vue'

const props = defineProps<{ card: Card }>()
defineEmits<{ close: [] }>()

/** Each tab is given the card's `body`. */
const TABS = { rendered: RenderedTab, raw: RawTab }

const log = useOpenLog()
/** The last card stays until the next one's body is there, so that the heading and the text always belong together. */
const shown = shallowRef<{ card: Card; body: ShownBody }>()
const heading = computed(() => shown.value?.card ?? props.card)
const details = computed(() => {
  const { turn, seq, tokens, state, time } = heading.value
  const cost = tokens ? t('tokens', { tokens: formatEstimate(tokens) }) : ''
  return [turn ? t('turn', { turn }) : '', t('seq', { seq }), t(state), cost, formatTime(time)]
    .filter(Boolean)
    .join(' · ')
})

watch(
  () => props.card,
  async (card) => {
    const body = await log.call((api) => api.body(card.index))
    if (card === props.card) shown.value = { card, body }
  },
  { immediate: true },
)

const root = useTemplateRef<{ $el: HTMLElement }>('root')
watch(shown, () => root.value?.$el.querySelector('.panel:not([hidden])')?.scrollTo(0, 0))
</script>

<template>
  <TabsRoot ref="root" class="inspector" default-value="rendered">
    <div class="head">
      <div class="row">
        <h2 class="grow one-line">
          {{ t(heading.kind) }} <span v-if="heading.label !== heading.kind" class="quiet">{{ heading.label }}</span>
        </h2>
        <TabsList class="segments" :aria-label="t('view')">
          <TabsTrigger v-for="(_, name) in TABS" :key="name" :value="name">{{ t(name) }}</TabsTrigger>
        </TabsList>
        <button class="icon-button" :title="common('close')" @click="$emit('close')"><X /></button>
      </div>
      <p class="small-print">{{ details }}</p>
    </div>
    <TabsContent v-for="(tab, name) in TABS" :key="name" class="panel" :value="name">
      <component :is="tab" v-if="shown" :key="shown.card.index" :body="shown.body" />
    </TabsContent>
  </TabsRoot>
</template>

<style scoped>
.inspector {
  display: flex;
  flex-direction: column;
  height: 100%;
}
.head {
  padding: 10px 10px 10px 20px;
  border-bottom: 1px solid var(--line);
}
h2 span {
  margin-left: 4px;
  font-weight: 400;
}
.panel {
  flex: 1;
  min-height: 0;
  padding: 16px 20px;
  overflow-y: auto;
  container-type: size;
  outline-offset: -2px;
}
</style>
