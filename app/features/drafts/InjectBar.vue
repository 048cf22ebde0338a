<script setup lang="ts">
import { computed } from 'vue'
import { type DraftTurn, draftProblem } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/drafts.ts'
import { refusalText } from '../../locales/refusals.ts'
import { useApply } from '../../services/apply.ts'
import { useOpenLog } from '../../services/open-log.ts'
import WorkProgress from '../../ui/WorkProgress.vue'

const props = defineProps<{ turns: DraftTurn[] }>()

const [log, applier] = [useOpenLog(), useApply()]
const problem = computed(() => props.turns.map(draftProblem).find(Boolean))
</script>

<template>
  <div class="bar foot-bar row">
    <p v-if="problem" class="grow">{{ refusalText(problem) }}</p>
    <p v-else-if="applier.failure" class="grow failure" role="alert">{{ applier.failure() }}</p>
    <p v-else class="grow quiet">{{ t(log.entry?.sessionId ? 'intoSession' : 'intoLog') }}</p>
    <WorkProgress v-if="applier.progress" class="grow" :progress="applier.progress" @cancel="applier.cancel()" />
    <button v-else class="button primary" :disabled="Boolean(problem) || applier.isBusy" @click="applier.inject(turns)">
      {{ turns.length > 1 ? t('injectMany', { count: turns.length }) : t('inject') }}
    </button>
  </div>
</template>

<style scoped>
.bar {
  gap: 16px;
}
.failure {
  color: var(--bad);
}
</style>
