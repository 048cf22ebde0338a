<script setup lang="ts">
import { X } from '@lucide/vue'
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui'
import { computed, defineAsyncComponent, nextTick, shallowRef, useTemplateRef, watch } from 'vue'
import type { Card } from '../../../workers/engine/api/types.ts'
import type { ShownBody } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import { t as editTexts } from '../../locales/edits.ts'
import { formatEstimate, formatTime } from '../../locales/formats.ts'
import { refusalText } from '../../locales/refusals.ts'
import { t as common } from '../../locales/shell.ts'
import { useApply } from '../../services/apply.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { useStaging } from '../../services/staging.ts'
import FactLine from '../../ui/FactLine.vue'
import FeatureSlot from '../../ui/FeatureSlot.vue'
import { useCardEdits } from './card-edits.ts'
import { useFocusPlace } from './card-focus.ts'
import { useCardList } from './card-list.ts'
import { labelOf, nameOf } from './card-looks.ts'
import { useCardMarks } from './card-marks.ts'
import CardActions from './CardActions.vue'
import RawTab from './RawTab.vue'
import RenderedTab from './RenderedTab.vue'

const props = defineProps<{ card: Card }>()
defineEmits<{ close: [] }>()

const CardDiff = defineAsyncComponent(() => import('./CardDiff.vue'))
const EditTab = defineAsyncComponent(() => import('./EditTab.vue'))

const [log, list, edits, staging, applier] = [useOpenLog(), useCardList(), useCardEdits(), useStaging(), useApply()]
const marks = useCardMarks()
/** The last card stays until the next one's body is there, so that the heading and the text always belong together. */
const shown = shallowRef<{ card: Card; body: ShownBody }>()
const heading = computed(() => shown.value?.card ?? props.card)
const isBehind = computed(() => shown.value?.card.index !== list.selected || !staging.isLoaded)
const change = computed(() => edits.changeOf(heading.value))
/** Why there is no editor. */
const locked = computed(() => {
  const card = heading.value
  if (edits.canEdit(card)) return edits.editOf(card)?.excluded ? editTexts('isExcluded') : ''
  if (log.summary?.health === 'unsupported') return t('unsupported')
  return editTexts(card.state === 'live' ? 'rewritten' : 'notLive')
})
/** On a narrow screen the inspector covers the tray, which otherwise says this. */
const problem = computed(() => (change.value?.problem ? refusalText(change.value.problem) : applier.failure?.()))
const details = computed(() => {
  const { turn, seq, time } = heading.value
  const { tokens } = change.value ?? heading.value
  const state = change.value ? editTexts(change.value.state) : t(heading.value.state)
  const cost = tokens ? t('tokens', { tokens: formatEstimate(tokens) }) : ''
  return [turn ? t('turn', { turn }) : '', t('seq', { seq }), state, cost, formatTime(time)]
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
const panel = () => root.value?.$el.querySelector<HTMLElement>('.panel[data-state=active]')
watch(shown, () => panel()?.scrollTo(0, 0))

/** The panel of a tab that was just chosen stays hidden for another tick. */
const laterPanel = { focus: () => void nextTick(() => panel()?.focus()) }
useFocusPlace('inspector', panel)
useFocusPlace('editor', () => (!isBehind.value && locked.value ? laterPanel : undefined))
</script>

<template>
  <TabsRoot ref="root" v-model="list.tab" class="inspector" :aria-busy="isBehind">
    <div class="head">
      <div class="row">
        <h2 class="grow one-line">
          {{ nameOf(heading) }} <span class="quiet">{{ labelOf(heading) }}</span>
        </h2>
        <!-- While cards are ticked, the actions are those of the selection. -->
        <CardActions v-if="!marks.marked.size" :card="heading" />
        <button class="icon-button" :title="common('close')" @click="$emit('close')"><X /></button>
      </div>
      <FactLine :facts="details" />
      <TabsList class="tabs" :aria-label="t('view')">
        <TabsTrigger class="tab" value="rendered">{{ t('rendered') }}</TabsTrigger>
        <TabsTrigger class="tab" value="edit">{{ editTexts('edit') }}</TabsTrigger>
        <TabsTrigger class="tab" value="diff">{{ editTexts('diff') }}</TabsTrigger>
        <TabsTrigger class="tab" value="raw">{{ t('raw') }}</TabsTrigger>
      </TabsList>
    </div>
    <FeatureSlot place="inspector" :card="heading" />
    <TabsContent v-for="tab in ['rendered', 'edit', 'diff', 'raw']" :key="tab" class="panel" :value="tab">
      <div v-if="shown" :key="shown.card.index">
        <RenderedTab
          v-if="tab === 'rendered'"
          :body="shown.body"
          :kind="shown.card.kind"
          :label="shown.card.label"
          :is-error="shown.card.isError"
          :patch="edits.editOf(shown.card)?.patch"
        />
        <RawTab v-else-if="tab === 'raw'" :body="shown.body" />
        <EditTab v-else-if="tab === 'edit' && !locked" :card="shown.card" />
        <CardDiff v-else-if="tab === 'diff' && change" :card="shown.card" />
        <p v-else class="quiet">{{ tab === 'edit' ? locked : editTexts('unchanged') }}</p>
      </div>
    </TabsContent>
    <p v-if="problem" class="problem">{{ problem }}</p>
  </TabsRoot>
</template>

<style scoped>
.inspector {
  display: flex;
  flex-direction: column;
  height: 100%;
}
.head {
  padding: 5px 6px 0 12px;
  border-bottom: 1px solid var(--line);
}
.tabs {
  display: flex;
  gap: 4px;
  margin-left: -5px;
  font-size: 12px;
}
.problem {
  padding: 8px 12px;
  background: var(--bad-fill);
  color: var(--bad);
}
@media (width >= 800px) {
  .problem {
    display: none;
  }
}
h2 span {
  margin-left: 4px;
  font-weight: 400;
}
.panel {
  flex: 1;
  min-height: 0;
  padding: 10px 12px;
  overflow-y: auto;
  container-type: size;
  outline-offset: -2px;
}
</style>
