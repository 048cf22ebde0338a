<script setup lang="ts">
// The proposal beside the chart, with what it saves and costs. It fills a screen of the tab, or a dialog.
import { computed, onMounted, useTemplateRef } from 'vue'
import { type Cut, CUT_REASONS, type CutReason, editsOf } from '../../../workers/engine/api/context.ts'
import { branchReasons } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/context.ts'
import { t as edits } from '../../locales/edits.ts'
import { formatEstimate } from '../../locales/formats.ts'
import { t as common } from '../../locales/shell.ts'
import { useApply } from '../../services/apply.ts'
import { useOpenLog } from '../../services/open-log.ts'
import WorkProgress from '../../ui/WorkProgress.vue'
import ContextOverview from './ContextOverview.vue'
import CutText from './CutText.vue'
import { totalOf, useProposal } from './proposal.ts'
import TickGroup from './TickGroup.vue'

/** So few cuts are all shown at once. */
const FEW_CUTS = 8

/** `freed` comes only for a change in place. A branch or a new log opens by itself. */
const emit = defineEmits<{ cancel: []; freed: [notice: string] }>()

const [log, applier, proposal] = [useOpenLog(), useApply(), useProposal()]
const groups = computed(() => {
  const byReason = Map.groupBy(proposal.cuts ?? [], ({ reason }) => reason)
  return CUT_REASONS.flatMap((reason) => {
    const cuts = byReason.get(reason)
    return cuts ? { reason, cuts } : []
  })
})
const hintOf = (reason: CutReason) =>
  reason === 'arguments' && log.entry?.sessionId ? t('argumentsBranchHint') : t(`${reason}Hint`)
const savingOf = ({ savedTokens }: Cut) => savedTokens

const figures = computed(() => {
  const { savedTokens, uncachedTokens } = proposal.effect
  const before = totalOf(log.summary?.tokens)
  return {
    saved: formatEstimate(savedTokens),
    fromTo: t('fromTo', { before: formatEstimate(before), after: formatEstimate(before - savedTokens) }),
    uncached: t('uncached', { tokens: formatEstimate(uncachedTokens) }),
  }
})
const way = computed(() => {
  if (!log.entry?.sessionId) return edits('newLog')
  return t(branchReasons({ edits: editsOf(proposal.ticked), scrubs: [] }).length ? 'asBranch' : 'inPlace')
})
const obstacle = computed(() => (applier.isRunning ? t('running') : applier.failure?.()))
const canApply = computed(() => proposal.ticked.length > 0 && !applier.isBusy && !applier.isRunning)

async function apply() {
  const notice = t('freed', { tokens: figures.value.saved })
  if (!(await applier.free(editsOf(proposal.ticked), proposal.effect.savedTokens, notice))) return
  proposal.forget()
  if (applier.result?.way === 'freed') emit('freed', notice)
}

const heading = useTemplateRef<HTMLElement>('heading')
onMounted(() => heading.value?.focus())
</script>

<template>
  <section class="free" :aria-label="t('free')">
    <div class="body">
      <div class="proposal">
        <div>
          <h2 ref="heading" class="section-title" tabindex="-1">{{ t('free') }}</h2>
          <p class="quiet">{{ t('freeHint') }}</p>
        </div>
        <p v-if="log.failure" role="alert" class="callout tone-bad">{{ log.failure() }}</p>
        <p v-else-if="!groups.length" class="box empty quiet">{{ t(proposal.cuts ? 'nothing' : 'looking') }}</p>
        <ul v-else class="box" :aria-label="t('proposal')">
          <TickGroup
            v-for="{ reason, cuts } in groups"
            :key="reason"
            :name="t(reason)"
            :hint="hintOf(reason)"
            :items="cuts"
            :starts-open="(proposal.cuts?.length ?? 0) <= FEW_CUTS"
            :is-ticked="proposal.isTicked"
            :tokens-of="savingOf"
            @tick="proposal.tick"
          >
            <template #default="{ item: { card } }">
              <span class="row">
                <span class="turn small-print">{{ t('turn', { turn: card.turn }) }}</span>
                <span>{{ card.label }}</span>
                <span class="one-line quiet grow">{{ card.preview }}</span>
              </span>
            </template>
            <template #below="{ item }"><CutText :cut="item" /></template>
          </TickGroup>
        </ul>
      </div>
      <ContextOverview class="beside" has-legend />
    </div>
    <footer class="foot-bar row">
      <div class="words">
        <p role="status">
          <template v-if="proposal.ticked.length">
            <strong>{{ t('fewer', { tokens: figures.saved }) }}</strong>
            <span class="quiet"> ({{ figures.fromTo }}) · {{ figures.uncached }}</span>
          </template>
          <strong v-else-if="groups.length">{{ t('noneTicked') }}</strong>
        </p>
        <p v-if="obstacle" role="alert" class="obstacle small-print">{{ obstacle }}</p>
        <p v-else-if="proposal.ticked.length" class="small-print">{{ way }}</p>
      </div>
      <WorkProgress v-if="applier.progress" class="grow" :progress="applier.progress" @cancel="applier.cancel()" />
      <div v-else class="buttons row">
        <button class="button" @click="emit('cancel')">{{ common('cancel') }}</button>
        <slot name="actions" />
        <button class="button primary" :disabled="!canApply" @click="apply">
          {{ edits(applier.isBusy ? 'applying' : 'apply') }}
        </button>
      </div>
    </footer>
  </section>
</template>

<style scoped>
.free {
  display: grid;
  grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
  height: 100%;
}
.body {
  display: grid;
  grid-template-columns: minmax(0, 760px) 300px;
  gap: 20px 28px;
  align-content: start;
  align-items: start;
  justify-content: center;
  padding: 16px 20px;
  overflow: auto;
}
.proposal {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
}
.beside {
  position: sticky;
  top: 0;
}
h2 {
  outline: none;
}
.empty {
  padding: 32px 16px;
  text-align: center;
}
.turn {
  flex: none;
}
footer {
  flex-wrap: wrap;
}
.words {
  flex: 1 1 320px;
  min-width: 0;
}
.obstacle {
  color: var(--bad);
}
.buttons {
  margin-left: auto;
}
@media (width < 760px) {
  .body {
    grid-template-columns: minmax(0, 1fr);
    padding-inline: 12px;
  }
}
</style>
