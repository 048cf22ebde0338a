<script setup lang="ts">
import { Redo2, Trash2, Undo2 } from '@lucide/vue'
import { useEventListener } from '@vueuse/core'
import { computed, defineAsyncComponent, shallowRef } from 'vue'
import { t } from '../../locales/edits.ts'
import { formatEstimate } from '../../locales/formats.ts'
import { refusalText } from '../../locales/refusals.ts'
import { useApply } from '../../services/apply.ts'
import { NOTHING_STAGED, type Staged } from '../../services/staged-storage.ts'
import { useStaging } from '../../services/staging.ts'
import WorkProgress from '../../ui/WorkProgress.vue'
import AppliedNote from './AppliedNote.vue'
import { useLateMatches } from './late-matches.ts'
import { useWayOfApplying } from './way-of-applying.ts'

const ReviewDialog = defineAsyncComponent(() => import('./ReviewDialog.vue'))

const [staging, applier] = [useStaging(), useApply()]
const isReviewing = shallowRef(false)
const hasUnseen = useLateMatches()
/** The staged work, as it was when Apply stopped to show what had been added to it. */
const grown = shallowRef<Staged>()
const way = useWayOfApplying(() => ({ edits: [...staging.staged.edits.values()], scrubs: [...staging.staged.scrubs] }))
const problem = computed(() => staging.forecast?.cards.find(({ problem }) => problem)?.problem)
const canApply = computed(() => staging.count > 0 && !applier.isBusy && !problem.value && !applier.isRunning)

const effects = computed(() => {
  const { tokensBefore = 0, tokensAfter = 0, uncachedTokens = 0 } = staging.forecast ?? {}
  const saved = tokensBefore - tokensAfter
  const size = Math.abs(saved)
  return [
    saved ? t(saved > 0 ? 'fewer' : 'more', { tokens: formatEstimate(size), count: size }) : '',
    uncachedTokens ? t('uncached', { tokens: formatEstimate(uncachedTokens) }) : '',
  ].filter(Boolean)
})
const obstacle = computed(() => {
  if (problem.value) return refusalText(problem.value)
  return applier.failure?.() ?? (applier.isRunning && staging.count ? t('running') : '')
})

const apply = (asBranch = false) =>
  staging.inTurn(async () => {
    if (!canApply.value) return
    if (await hasUnseen()) return void ([grown.value, isReviewing.value] = [staging.staged, true])
    isReviewing.value = false
    void applier.apply({ asBranch })
  })

// Captured, because the editor would take these keys for a new line.
useEventListener(
  'keydown',
  (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.isComposing) return
    // In a search field or in another dialog, the user is not asking for this.
    if (event.target instanceof Element && event.target.closest('[role=search], form, dialog:not(.review)')) return
    event.preventDefault()
    event.stopPropagation()
    void apply()
  },
  { capture: true },
)
</script>

<template>
  <AppliedNote v-if="applier.result" :result="applier.result" />
  <section
    v-if="staging.count || staging.past.length || staging.future.length || obstacle"
    class="tray foot-bar row"
    :aria-label="t('tray')"
  >
    <div class="words">
      <p role="status">
        <strong>{{ staging.count ? t('changes', { count: staging.count }) : t('nothingStaged') }}</strong>
        <span v-for="effect in staging.count ? effects : []" :key="effect" class="quiet"> · {{ effect }}</span>
      </p>
      <p v-if="obstacle" role="alert" class="obstacle small-print">{{ obstacle }}</p>
      <p v-else-if="staging.count" class="small-print">{{ way.text }}</p>
    </div>
    <WorkProgress v-if="applier.progress" class="progress" :progress="applier.progress" @cancel="applier.cancel()" />
    <div v-else class="buttons row">
      <div class="history row">
        <button
          class="icon-button"
          data-repeats
          :title="t('undo')"
          :disabled="!staging.past.length"
          @click="staging.undo()"
        >
          <Undo2 />
        </button>
        <button
          class="icon-button"
          data-repeats
          :title="t('redo')"
          :disabled="!staging.future.length"
          @click="staging.redo()"
        >
          <Redo2 />
        </button>
        <button
          class="icon-button"
          :title="t('discard')"
          :disabled="!staging.count"
          @click="staging.commit(NOTHING_STAGED)"
        >
          <Trash2 />
        </button>
      </div>
      <template v-if="staging.count">
        <button class="button" @click="isReviewing = true">{{ t('review') }}</button>
        <button v-if="way.isInPlace" class="button" :disabled="!canApply" @click="apply(true)">
          {{ t('asBranch') }}
        </button>
        <button class="button primary" :disabled="!canApply" @click="apply()">
          {{ t(applier.isBusy ? 'applying' : 'apply') }}
        </button>
      </template>
    </div>
    <ReviewDialog
      v-if="isReviewing && staging.forecast"
      :forecast="staging.forecast"
      :note="obstacle || (grown === staging.staged ? t('grown') : way.text)"
      :can-apply="canApply"
      @apply="apply()"
      @close="isReviewing = false"
    />
  </section>
</template>

<style scoped>
.tray {
  flex-wrap: wrap;
  gap: 4px 16px;
}
.words {
  flex: 1 1 320px;
  min-width: 0;
  overflow-wrap: anywhere;
}
.obstacle {
  color: var(--bad);
}
.progress {
  flex: 1 1 280px;
}
.buttons {
  flex-wrap: wrap;
  justify-content: end;
  margin-left: auto;
}
.history {
  gap: 0;
}
</style>
