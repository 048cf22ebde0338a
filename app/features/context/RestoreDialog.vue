<script setup lang="ts">
import { computed, shallowReactive, shallowRef } from 'vue'
import { type CompactedCards, isSummary, type Restoration } from '../../../workers/engine/api/context.ts'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t as kinds } from '../../locales/cards.ts'
import { t } from '../../locales/context.ts'
import { t as edits } from '../../locales/edits.ts'
import { formatEstimate } from '../../locales/formats.ts'
import { t as common } from '../../locales/shell.ts'
import { useApply } from '../../services/apply.ts'
import { notifyFailure } from '../../services/notices.ts'
import { useOpenLog } from '../../services/open-log.ts'
import ModalDialog from '../../ui/ModalDialog.vue'
import WorkProgress from '../../ui/WorkProgress.vue'
import { totalOf } from './proposal.ts'
import TickGroup from './TickGroup.vue'

/** By default DSH compacts at 80% of the window, less the room that it keeps for a reply. */
const NEARLY_FULL_PERCENT = 65

/** Indexes of cards: a summary, all of whose cards start out ticked, or the cards that do. */
const props = defineProps<{ summary?: number; cards?: number[] }>()
const emit = defineEmits<{ close: [] }>()

type Group = Card[]

const [log, applier] = [useOpenLog(), useApply()]
const compactions = shallowRef<CompactedCards[]>([])
const ticked = shallowReactive(new Set<Group>())
const groups = computed(() => compactions.value.flatMap(({ groups }) => groups))
const turns = computed(() => [...Map.groupBy(groups.value, ([first]) => (first && !isSummary(first) ? first.turn : 0))])
const isAll = computed(() => ticked.size > 0 && ticked.size === groups.value.length)

const isTicked = (group: Group) => ticked.has(group)
const tokensOf = (cards: Card[]) => cards.reduce((sum, { tokens }) => sum + tokens, 0)
const promptOf = (some: Group[]) => some.flat().find(({ kind }) => kind === 'user')?.preview
function tick(some: Group[], isOn: boolean) {
  for (const group of some) ticked[isOn ? 'add' : 'delete'](group)
}

async function load() {
  const { summary = 0, cards } = props
  const chosen = new Set(cards)
  const hidden = await log.call((api) => api.cards(Uint32Array.from(chosen)))
  compactions.value = await log.call((api) =>
    api.compactedCards(cards ? hidden.map(({ hiddenBy }) => hiddenBy) : [summary]),
  )
  tick(cards ? groups.value.filter((group) => group.some(({ index }) => chosen.has(index))) : groups.value, true)
}
load().catch(notifyFailure)

const undone = computed(() => compactions.value.filter(({ groups }) => groups.every(isTicked)))
const size = computed(() => {
  const before = totalOf(log.summary?.tokens)
  const goneSummaries = undone.value.map(({ summary }) => summary).filter(({ state }) => state === 'live')
  const after = before + tokensOf([...ticked].flat()) - tokensOf(goneSummaries)
  const percent = Math.round((100 * after) / (log.summary?.contextWindow ?? Infinity))
  return { before: formatEstimate(before), after: formatEstimate(after), percent }
})
const obstacle = computed(() => (applier.isRunning ? t('running') : applier.failure?.()))

async function apply() {
  const idsOf = (cards: Card[]) => [...new Set(cards.flatMap(({ messageId }) => messageId ?? []))]
  const inPart = compactions.value.filter((each) => !undone.value.includes(each))
  const restoration: Restoration = {
    summaryIds: idsOf(undone.value.map(({ summary }) => summary)),
    messageIds: idsOf(inPart.flatMap(({ groups }) => groups.filter(isTicked).flat())),
  }
  if (await applier.restore(restoration, t('restored'))) emit('close')
}
</script>

<template>
  <!-- The cards behind it would take its keys for their own. -->
  <ModalDialog class="restore" :title="t('undoCompaction')" @keydown.stop @close="emit('close')">
    <p class="quiet">{{ t('restoreHint') }}</p>
    <label class="all row">
      <input
        type="checkbox"
        :checked="isAll"
        :indeterminate="!isAll && ticked.size > 0"
        @change="tick(groups, !isAll)"
      />
      {{ t('allCards') }}
    </label>
    <ul class="box">
      <TickGroup
        v-for="[turn, ofTurn] in turns"
        :key="turn"
        :name="turn ? t('turn', { turn }) : t('earlierSummary')"
        :hint="promptOf(ofTurn)"
        :items="ofTurn"
        :starts-open="cards !== undefined && ofTurn.some(isTicked)"
        :is-ticked="isTicked"
        :tokens-of="tokensOf"
        @tick="tick"
      >
        <template #default="{ item }">
          <span v-for="card in item" :key="card.index" class="row">
            <span>{{ card.kind === 'tool' ? card.label : kinds(card.kind) }}</span>
            <span class="one-line quiet grow">{{ card.preview }}</span>
          </span>
        </template>
      </TickGroup>
    </ul>
    <p role="status">
      <template v-if="ticked.size">
        <strong>{{ t('grows', size) }}</strong> {{ t(undone.length === compactions.length ? 'whole' : 'partial') }}
      </template>
      <strong v-else>{{ t('noneTicked') }}</strong>
    </p>
    <p v-if="size.percent >= NEARLY_FULL_PERCENT" class="callout tone-warn">{{ t('nearlyFull', size) }}</p>
    <p v-if="obstacle" role="alert" class="callout tone-bad">{{ obstacle }}</p>
    <p v-else class="small-print">{{ log.entry?.sessionId ? t('restoreBranch') : edits('newLog') }}</p>
    <template #actions>
      <WorkProgress v-if="applier.progress" class="grow" :progress="applier.progress" @cancel="applier.cancel()" />
      <template v-else>
        <button class="button" @click="emit('close')">{{ common('cancel') }}</button>
        <button class="button primary" :disabled="!ticked.size || applier.isBusy || applier.isRunning" @click="apply">
          {{ edits(applier.isBusy ? 'applying' : 'apply') }}
        </button>
      </template>
    </template>
  </ModalDialog>
</template>

<style scoped>
.restore[open] {
  display: flex;
  flex-direction: column;
  width: min(680px, 100vw - 32px);
  padding: 18px 20px;
  color: var(--text);
}
.all {
  gap: 10px;
  margin: 10px 0 6px 13px;
}
ul.box {
  min-height: 56px;
  margin-bottom: 10px;
  overflow: auto;
}
.callout {
  margin: 6px 0;
}
</style>
