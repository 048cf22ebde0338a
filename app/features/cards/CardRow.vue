<script setup lang="ts">
import { Check } from '@lucide/vue'
import { computed } from 'vue'
import type { CardEffect } from '../../../workers/engine/api/edits.ts'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { t as edits } from '../../locales/edits.ts'
import { formatEstimate, formatTime } from '../../locales/formats.ts'
import { CARD_LOOKS } from './card-looks.ts'

const props = defineProps<{ card: Card; change?: CardEffect; isMarked?: boolean }>()
defineEmits<{ mark: [MouseEvent] }>()

/** The bar is full at this many tokens. It grows by the root, so that small cards differ too. */
const FULL_BAR_TOKENS = 8000

const look = computed(() => CARD_LOOKS[props.card.kind])
const isHeading = computed(() => props.card.kind === 'turn-start')
const name = computed(() => (isHeading.value ? t('turn', { turn: props.card.turn }) : t(props.card.kind)))
const tokens = computed(() => (props.change ?? props.card).tokens)
const preview = computed(() => (props.change?.state === 'edited' ? props.change : props.card).preview)
const barWidth = computed(() => `${Math.min(Math.sqrt(tokens.value / FULL_BAR_TOKENS), 1) * 100}%`)
const label = computed(() => {
  const { kind, label, turn } = props.card
  if (kind === 'user' && turn) return t('turn', { turn })
  return isHeading.value || label === kind ? '' : label
})
</script>

<template>
  <article
    class="card"
    :class="{
      message: look.colour,
      heading: isHeading,
      hidden: card.state !== 'live',
      marked: isMarked,
      [change?.state ?? '']: change,
    }"
    :style="{ '--kind': look.colour }"
    :aria-label="`${name}: ${preview || card.label}`"
  >
    <button
      v-if="!isHeading"
      class="sign"
      tabindex="-1"
      :title="edits('select')"
      :aria-pressed="isMarked"
      @click.stop="$emit('mark', $event)"
    >
      <component :is="isMarked ? Check : look.icon" />
    </button>
    <div class="grow">
      <div class="top row">
        <strong>{{ name }}</strong>
        <span v-if="isHeading" class="small-print">{{ formatTime(card.time) }}</span>
        <span v-if="label" class="one-line small-print">{{ label }}</span>
        <span v-if="card.isError" class="badge tone-bad">{{ t('error') }}</span>
        <span v-if="card.repair" class="badge tone-warn">{{ t(card.repair) }}</span>
        <span v-if="change?.problem" class="badge tone-bad">{{ edits('needsFix') }}</span>
      </div>
      <p v-if="preview && !isHeading" class="one-line">{{ preview }}</p>
    </div>
    <div v-if="card.state !== 'record'" class="cost small-print">
      <span
        ><span class="state">{{ change ? edits(change.state) : t(card.state) }}</span
        ><template v-if="tokens"> · {{ formatEstimate(tokens) }}</template></span
      >
      <span v-if="tokens" class="bar"><span :style="{ width: barWidth }" /></span>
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
.card.marked .sign {
  background: var(--accent);
  color: var(--surface);
}
.sign:hover {
  box-shadow: inset 0 0 0 1.5px var(--accent);
}
.card.message.excluded {
  color: var(--text-quiet);
}
.excluded p {
  text-decoration: line-through;
}
.excluded:not(.marked) .sign {
  filter: grayscale(1);
}
:is(.edited, .excluded) .state {
  color: var(--warn);
  font-weight: 600;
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
