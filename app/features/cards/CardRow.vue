<script setup lang="ts">
import { Check } from '@lucide/vue'
import { computed } from 'vue'
import type { CardEffect } from '../../../workers/engine/api/edits.ts'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { t as edits } from '../../locales/edits.ts'
import { formatEstimate, formatTime } from '../../locales/formats.ts'
import FeatureSlot from '../../ui/FeatureSlot.vue'
import { CARD_COLOURS, labelOf, nameOf, rowHeight } from './card-looks.ts'

const props = defineProps<{ card: Card; change?: CardEffect; isMarked?: boolean }>()
defineEmits<{ mark: [MouseEvent] }>()

/** The bar is full at this many tokens. It grows by the root, so that small cards differ too. */
const FULL_BAR_TOKENS = 8000

const isHeading = computed(() => props.card.kind === 'turn-start')
const name = computed(() => (isHeading.value ? t('turn', { turn: props.card.turn }) : nameOf(props.card)))
const tokens = computed(() => (props.change ?? props.card).tokens)
const preview = computed(() => (props.change?.state === 'edited' ? props.change : props.card).preview)
const share = computed(() => `${Math.min(Math.sqrt(tokens.value / FULL_BAR_TOKENS), 1) * 100}%`)
/** A model's name would stand on every other row, so only the inspector gives it. */
const label = computed(() => (['assistant', 'reasoning'].includes(props.card.kind) ? '' : labelOf(props.card)))
</script>

<template>
  <article
    class="card"
    :class="[card.kind, change?.state, { hidden: card.state !== 'live', marked: isMarked }]"
    :style="{ '--kind': CARD_COLOURS[card.kind], height: `${rowHeight}px` }"
    :aria-label="`${name}: ${preview || card.label}`"
  >
    <template v-if="isHeading">
      <strong>{{ name }}</strong>
      <span class="grow">{{ formatTime(card.time) }}</span>
    </template>
    <template v-else>
      <button
        class="tick"
        tabindex="-1"
        :title="edits('select')"
        :aria-pressed="isMarked"
        @click.stop="$emit('mark', $event)"
      >
        <span><Check v-if="isMarked" /></span>
      </button>
      <span class="kind">{{ name }}</span>
      <p class="grow one-line">
        <b v-if="label">{{ label }}</b> {{ preview }}
      </p>
    </template>
    <FeatureSlot place="card" :card="card" />
    <span v-if="card.isError" class="badge tone-bad">{{ t('error') }}</span>
    <span v-if="card.repair" class="badge tone-warn">{{ t(card.repair) }}</span>
    <span v-if="change?.problem" class="badge tone-bad">{{ edits('needsFix') }}</span>
    <span v-if="change" class="badge tone-warn">{{ edits(change.state) }}</span>
    <span v-else-if="card.state !== 'record'" :class="card.state === 'live' ? 'for-screen-readers' : 'aside'">{{
      t(card.state)
    }}</span>
    <span v-if="card.kind === 'user' && card.turn" class="aside turn">{{ t('turn', { turn: card.turn }) }}</span>
    <span class="cost aside" :style="{ '--share': share }">{{ tokens ? formatEstimate(tokens) : '' }}</span>
  </article>
</template>

<style scoped>
.card {
  display: flex;
  gap: 6px;
  align-items: center;
  padding-right: 10px;
  border-top: 1px solid var(--line-faint);
  outline-offset: -2px;
  font-size: 12px;
  white-space: nowrap;
  cursor: pointer;
  contain: strict;
}
.card:hover {
  background: var(--hover);
}
.card:is([aria-current='true'], .marked) {
  background: var(--accent-fill);
}
.card[aria-current='true'] {
  box-shadow: inset 2px 0 var(--accent);
}
.card:is(.hidden, .excluded, .reasoning, .injected, .system, .request) {
  color: var(--text-quiet);
}
.turn-start {
  padding-left: 10px;
  background: var(--surface-quiet);
}
strong {
  color: var(--text);
}
.tick {
  display: grid;
  flex: none;
  place-items: center;
  align-self: stretch;
  width: 28px;
  margin-right: -6px;
}
.tick span,
.tick .lucide {
  display: block;
  width: 12px;
  height: 12px;
  border-radius: 3px;
}
.tick span {
  box-shadow: inset 0 0 0 1px var(--line-strong);
}
.card:hover .tick span {
  box-shadow: inset 0 0 0 1px var(--text-quiet);
}
.card.marked .tick span {
  background: var(--accent);
  box-shadow: none;
  color: var(--surface);
}
.kind {
  flex: none;
  min-width: 72px;
  padding: 0 5px;
  border-radius: 4px;
  background: color-mix(in srgb, var(--kind, var(--system)) 13%, transparent);
  color: color-mix(in srgb, var(--kind, var(--system)) 58%, var(--text));
  font-size: 10.5px;
  font-weight: 600;
  line-height: 17px;
  text-align: center;
}
:is(.hidden, .excluded) .kind {
  filter: grayscale(1);
}
.user p {
  font-weight: 500;
}
.tool p {
  color: var(--text-quiet);
}
b {
  margin-right: 3px;
  font-family: var(--mono);
  font-weight: 500;
}
.tool:not(.hidden, .excluded) b {
  color: var(--text);
}
.excluded p {
  text-decoration: line-through;
}
.card :deep(.badge) {
  padding: 0 6px;
  font-size: 11px;
}
.aside {
  color: var(--text-quiet);
  font-size: 11px;
  font-variant-numeric: tabular-nums;
  line-height: 18px;
}
.cost {
  flex: none;
  width: 42px;
  background: linear-gradient(var(--kind, transparent) 0 0) right bottom / var(--share) 2px no-repeat;
  text-align: end;
}
@media (width < 560px) {
  .turn {
    display: none;
  }
  .cost {
    width: 34px;
  }
}
</style>
