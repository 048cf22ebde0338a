<script setup lang="ts">
import { computed } from 'vue'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { formatEstimate, formatTime } from '../../locales/formats.ts'
import { CARD_LOOKS } from './card-looks.ts'

const props = defineProps<{ card: Card }>()

/** The bar is full at this many tokens. It grows by the root, so that small cards differ too. */
const FULL_BAR_TOKENS = 8000

const look = computed(() => CARD_LOOKS[props.card.kind])
const isHeading = computed(() => props.card.kind === 'turn-start')
const name = computed(() => (isHeading.value ? t('turn', { turn: props.card.turn }) : t(props.card.kind)))
const barWidth = computed(() => `${Math.min(Math.sqrt(props.card.tokens / FULL_BAR_TOKENS), 1) * 100}%`)
const label = computed(() => {
  const { kind, label, turn } = props.card
  if (kind === 'user' && turn) return t('turn', { turn })
  return isHeading.value || label === kind ? '' : label
})
</script>

<template>
  <article
    class="card"
    :class="{ message: look.colour, heading: isHeading, hidden: card.state !== 'live' }"
    :style="{ '--kind': look.colour }"
    :aria-label="`${name}: ${card.preview || card.label}`"
  >
    <span v-if="!isHeading" class="sign"><component :is="look.icon" /></span>
    <div class="grow">
      <div class="top row">
        <strong>{{ name }}</strong>
        <span v-if="isHeading" class="small-print">{{ formatTime(card.time) }}</span>
        <span v-if="label" class="one-line small-print">{{ label }}</span>
        <span v-if="card.isError" class="badge tone-bad">{{ t('error') }}</span>
        <span v-if="card.repair" class="badge tone-warn">{{ t(card.repair) }}</span>
      </div>
      <p v-if="card.preview && !isHeading" class="one-line">{{ card.preview }}</p>
    </div>
    <div v-if="card.state !== 'record'" class="cost small-print">
      <span
        >{{ t(card.state) }}<template v-if="card.tokens"> · {{ formatEstimate(card.tokens) }}</template></span
      >
      <span v-if="card.tokens" class="bar"><span :style="{ width: barWidth }" /></span>
    </div>
  </article>
</template>

<style scoped>
.card {
  display: flex;
  gap: 12px;
  align-items: center;
  height: 56px;
  padding: 0 12px;
  border-radius: 10px;
  outline-offset: -2px;
  color: var(--text-quiet);
  cursor: pointer;
  contain: strict;
}
.card:hover {
  background: var(--surface-quiet);
}
.card[aria-current='true'] {
  background: var(--accent-fill);
}
.sign {
  display: grid;
  flex: none;
  place-items: center;
  width: 30px;
  height: 30px;
  border-radius: 9px;
}
.message .sign {
  background: color-mix(in srgb, var(--kind) 14%, transparent);
  color: var(--kind);
}
.message:not(.hidden) {
  color: var(--text);
}
.message.hidden .sign {
  filter: grayscale(1);
}
.top {
  height: 20px;
}
strong {
  flex: none;
  font-size: 12.5px;
  font-weight: 500;
}
:is(.message, .heading) strong {
  font-weight: 600;
}
.heading strong {
  color: var(--text);
  font-size: 14px;
}
.heading .top::after {
  flex: 1;
  border-top: 1px solid var(--line);
  content: '';
}
.badge {
  padding-block: 0;
}
p {
  font-size: 13.5px;
}
.cost {
  display: grid;
  flex: none;
  gap: 5px;
  justify-items: end;
}
.bar {
  display: flex;
  justify-content: end;
  width: 56px;
  height: 3px;
  border-radius: 2px;
  background: var(--fill);
}
.bar span {
  min-width: 3px;
  border-radius: 2px;
  background: var(--kind, var(--system));
}
</style>
