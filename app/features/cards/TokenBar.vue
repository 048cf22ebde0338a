<script setup lang="ts">
import { computed } from 'vue'
import type { LogSummary, TokenGroup } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { formatCompact, formatEstimate, formatNumber } from '../../locales/formats.ts'
import { CARD_COLOURS } from './card-looks.ts'

const props = defineProps<{ summary: LogSummary; isBrief?: boolean }>()

const groups = computed(() =>
  (Object.entries(props.summary.tokens) as [TokenGroup, number][])
    .filter(([, tokens]) => tokens)
    .map(([name, tokens]) => ({ name, tokens, background: CARD_COLOURS[name] })),
)
const total = computed(() => groups.value.reduce((sum, { tokens }) => sum + tokens, 0))
</script>

<template>
  <span class="tokens small-print" :class="{ brief: isBrief }">
    <span :title="t('estimate')">
      <strong>{{ t('nextRequest', { tokens: formatEstimate(total) }) }}</strong>
      {{ summary.contextWindow ? t('ofWindow', { window: formatCompact(summary.contextWindow) }) : '' }}
    </span>
    <span class="bar">
      <span v-for="{ name, tokens, background } in groups" :key="name" :style="{ flexGrow: tokens, background }" />
    </span>
    <template v-if="!isBrief">
      <span class="legend">
        <span v-for="{ name, tokens, background } in groups" :key="name">
          <i :style="{ background }" />{{ t(name) }} {{ formatEstimate(tokens) }}
        </span>
      </span>
      <span v-if="summary.lastInputTokens">{{
        t('lastCount', { tokens: formatNumber(summary.lastInputTokens) })
      }}</span>
    </template>
  </span>
</template>

<style scoped>
.tokens {
  display: grid;
  gap: 5px;
}
.brief {
  grid-template-columns: auto 1fr;
  gap: 10px;
  align-items: center;
}
strong {
  color: var(--text);
}
.bar {
  display: flex;
  gap: 2px;
  height: 6px;
  overflow: hidden;
  border-radius: 3px;
}
.bar span {
  min-width: 3px;
}
.legend {
  display: flex;
  flex-wrap: wrap;
  gap: 0 12px;
}
i {
  display: inline-block;
  width: 7px;
  height: 7px;
  margin-right: 5px;
  border-radius: 50%;
}
</style>
