<script setup lang="ts">
// How the context has grown, and the compactions that have cut it back.
import { computedAsync } from '@vueuse/core'
import { computed } from 'vue'
import type { LogSummary } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/context.ts'
import { formatEstimate } from '../../locales/formats.ts'
import { notifyFailure } from '../../services/notices.ts'
import { useOpenLog } from '../../services/open-log.ts'
import ContextChart from './ContextChart.vue'
import RestoreButton from './RestoreButton.vue'

defineProps<{ hasLegend?: boolean }>()

const log = useOpenLog()
const charted = computed<LogSummary | undefined>((before) => (log.summary && log.isGrowing && before) || log.summary)
const timeline = computedAsync(async () => charted.value && log.call((api) => api.contextTimeline()), undefined, {
  onError: notifyFailure,
})
</script>

<template>
  <div class="overview">
    <ContextChart v-if="timeline && timeline.sizes.length > 1" :sizes="timeline.sizes" :has-legend="hasLegend" />
    <ul v-if="timeline?.compactions.length" class="box" :aria-label="t('compactions')">
      <li
        v-for="{ summary, hiddenCards, hiddenTokens } in timeline.compactions.toReversed()"
        :key="summary.index"
        class="row"
      >
        <div class="grow">
          <p>{{ t('compactionOf', { turn: summary.turn }) }}</p>
          <p class="small-print">{{ t('hides', { count: hiddenCards, tokens: formatEstimate(hiddenTokens) }) }}</p>
        </div>
        <RestoreButton :summary="summary.index" />
      </li>
    </ul>
  </div>
</template>

<style scoped>
.overview {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
}
li {
  padding: 6px 8px 6px 12px;
}
</style>
