<script setup lang="ts">
// One bar for each turn, stacked by kind. The pointer or the arrow keys choose the bar whose figures are shown.
import { Archive } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import type { ContextSize } from '../../../workers/engine/api/context.ts'
import type { TokenGroup } from '../../../workers/engine/api/types.ts'
import { t as kinds } from '../../locales/cards.ts'
import { t } from '../../locales/context.ts'
import { formatEstimate } from '../../locales/formats.ts'
import { totalOf } from './proposal.ts'

const MOST_BARS = 60

/** Without a legend of its own, it shows a bar's parts only while that bar is chosen. */
const props = defineProps<{ sizes: ContextSize[]; hasLegend: boolean }>()

/** In a long session, a bar stands for the largest of several turns. The size of now keeps a bar of its own. */
const bars = computed(() => {
  const turns = props.sizes.slice(0, -1)
  const perBar = Math.ceil(turns.length / MOST_BARS)
  const runs = [...Map.groupBy(turns, (_, at) => Math.floor(at / perBar)).values(), props.sizes.slice(-1)]
  return runs.map((run) => {
    const { turn, tokens } = run.reduce((a, b) => (totalOf(b.tokens) > totalOf(a.tokens) ? b : a))
    return {
      when: turn === undefined ? t('now') : t('turn', { turn }),
      total: totalOf(tokens),
      parts: (Object.entries(tokens) as [TokenGroup, number][]).filter(([, amount]) => amount),
      isAfterCompaction: run.some(({ compactions }) => compactions),
    }
  })
})
const highest = computed(() => Math.max(1, ...bars.value.map(({ total }) => total)))

const pointed = shallowRef<number>()
const last = computed(() => bars.value.length - 1)
const at = computed(() => Math.min(pointed.value ?? Infinity, last.value))
const chosen = computed(() => bars.value[at.value])
const reading = computed(() => {
  const { when = '', total = 0, isAfterCompaction } = chosen.value ?? {}
  return [t('sizeAt', { when, tokens: formatEstimate(total) }), isAfterCompaction && t('afterCompaction')]
    .filter(Boolean)
    .join(' · ')
})

function move(event: KeyboardEvent) {
  const [back, on] = [at.value - 1, at.value + 1]
  const to = { ArrowLeft: back, ArrowDown: back, ArrowRight: on, ArrowUp: on, Home: 0, End: last.value }[event.key]
  if (to === undefined) return
  // The cards take the same keys.
  event.stopPropagation()
  event.preventDefault()
  pointed.value = Math.max(0, to)
}
</script>

<template>
  <figure>
    <figcaption class="row">
      <strong class="grow">{{ t('chart') }}</strong>
      <span class="small-print">{{ reading }}</span>
    </figcaption>
    <div
      class="bars"
      role="slider"
      tabindex="0"
      :aria-label="t('chart')"
      :aria-valuemin="0"
      :aria-valuemax="last"
      :aria-valuenow="at"
      :aria-valuetext="reading"
      @keydown="move"
      @pointerleave="pointed = undefined"
      @blur="pointed = undefined"
    >
      <div
        v-for="(bar, place) in bars"
        :key="place"
        class="column"
        :class="{ chosen: place === pointed, compacted: bar.isAfterCompaction }"
        @pointerenter="pointed = place"
      >
        <Archive v-if="bar.isAfterCompaction" />
        <div class="bar" :style="{ height: `${(100 * bar.total) / highest}%` }">
          <i
            v-for="[kind, amount] in bar.parts"
            :key="kind"
            :style="{ flexGrow: amount, background: `var(--${kind})` }"
          />
        </div>
      </div>
    </div>
    <p class="axis row small-print" aria-hidden="true">
      <span>{{ bars[0]?.when }}</span>
      <span>{{ t('now') }}</span>
    </p>
    <p v-if="hasLegend || pointed !== undefined" class="legend small-print" :class="{ floating: !hasLegend }">
      <span v-for="[kind, amount] in chosen?.parts" :key="kind">
        <i :style="{ background: `var(--${kind})` }" />{{ kinds(kind) }} {{ formatEstimate(amount) }}
      </span>
    </p>
  </figure>
</template>

<style scoped>
figure {
  position: relative;
}
figcaption {
  flex-wrap: wrap;
  gap: 0 8px;
}
figcaption strong {
  flex-basis: max-content;
}
.bars {
  display: flex;
  height: 112px;
  margin-top: 4px;
  border-bottom: 1px solid var(--line-strong);
}
.column {
  position: relative;
  display: flex;
  flex: 1;
  align-items: end;
  justify-content: center;
  min-width: 0;
  padding-top: 18px;
}
.column.chosen {
  background: var(--hover);
}
.compacted::before {
  position: absolute;
  inset: 16px auto 0 0;
  border-left: 1px dashed var(--text-quiet);
  content: '';
}
.compacted .lucide {
  position: absolute;
  top: 2px;
  left: -6px;
  width: 12px;
  height: 12px;
  color: var(--text-quiet);
}
.bar {
  display: flex;
  flex-direction: column-reverse;
  width: min(76%, 28px);
  overflow: hidden;
  border-radius: 2px 2px 0 0;
}
.axis {
  justify-content: space-between;
}
.legend {
  display: flex;
  flex-wrap: wrap;
  gap: 0 12px;
  align-content: start;
  min-height: 2lh;
  margin-top: 4px;
}
.floating {
  position: absolute;
  inset: 100% 0 auto;
  z-index: 1;
  min-height: 0;
  margin: 0;
  padding: 6px 10px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--surface-raised);
  box-shadow: var(--shadow);
  pointer-events: none;
}
.legend i {
  display: inline-block;
  width: 8px;
  height: 8px;
  margin-right: 5px;
  border-radius: 50%;
}
</style>
