<script setup lang="ts">
import { computed } from 'vue'
import type { LogSummary, TokenGroup } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { formatCompact, formatEstimate, formatNumber } from '../../locales/formats.ts'
import { CARD_LOOKS } from './card-looks.ts'

const props = defineProps<{ summary?: LogSummary }>()

const groups = computed(() =>
  (Object.entries(props.summary?.tokens ?? {}) as [TokenGroup, number][])
    .filter(([, tokens]) => tokens)
    .map(([name, tokens]) => ({ name, tokens, background: CARD_LOOKS[name].colour })),
)
const total = computed(() => groups.value.reduce((sum, { tokens }) => sum + tokens, 0))
</script>

<template>
  <div class="tokens small-print">
    <p class="totals">
      <template v-if="summary">
        <span :title="t('estimate')">
          <strong>{{ t('nextRequest', { tokens: formatEstimate(total) }) }}</strong>
          {{ summary.contextWindow ? t('ofWindow', { window: formatCompact(summary.contextWindow) }) : '' }}
        </span>
        <span v-if="summary.lastInputTokens">{{
          t('lastCount', { tokens: formatNumber(summary.lastInputTokens) })
        }}</span>
      </template>
    </p>
    <div class="bar">
      <span v-for="{ name, tokens, background } in groups" :key="name" :style="{ flexGrow: tokens, background }" />
    </div>
    <p class="legend">
      <span v-for="{ name, tokens, background } in groups" :key="name">
        <i :style="{ background }" />{{ t(name) }} {{ formatEstimate(tokens) }}
      </span>
    </p>
  </div>
</template>

<style scoped>
p {
  display: flex;
  flex-wrap: wrap;
  gap: 0 14px;
  min-height: 18px;
}
.totals {
  justify-content: space-between;
}
strong {
  color: var(--text);
}
.bar {
  display: flex;
  gap: 2px;
  height: 8px;
  margin: 5px 0;
  overflow: hidden;
  border-radius: 4px;
}
.bar:empty {
  background: var(--fill);
}
.bar span {
  min-width: 3px;
}
i {
  display: inline-block;
  width: 8px;
  height: 8px;
  margin-right: 5px;
  border-radius: 50%;
}
@media (height < 560px) or (width < 560px) {
  .legend {
    display: none;
  }
}
</style>
