<script setup lang="ts">
import { CornerDownRight } from '@lucide/vue'
import { computedAsync, useElementVisibility } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import { t } from '../../locales/attempts.ts'
import { formatTime } from '../../locales/formats.ts'
import { callHost, surroundings } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'
import FactLine from '../../ui/FactLine.vue'
import OutcomeBadge from './OutcomeBadge.vue'
import type { TreeRow } from './tree.ts'

const DEEPEST_INDENT = 5

/** `changes` goes up whenever the attempt may have changed. */
const props = defineProps<{ row: TreeRow; isCurrent: boolean; changes: number }>()
defineEmits<{ show: []; splitOff: [] }>()

// The Host has to read an attempt's whole log for this.
const wasSeen = useElementVisibility(useTemplateRef<HTMLElement>('element'), { once: true, rootMargin: '300px' })
const summary = computedAsync(() => {
  const { sessionId, turn } = { ...props, ...props.row }
  return wasSeen.value ? callHost('attempts.summary', { sessionId, turn }).catch(explainFailure) : undefined
})
const told = computed(() => (typeof summary.value === 'object' ? summary.value : undefined))
const facts = computed(() => {
  const { parentNumber, createdAt } = props.row
  return [
    told.value && parentNumber !== undefined && t('partsAt', { number: parentNumber, turn: told.value.turnNumber }),
    told.value && t('turns', { count: told.value.turns }),
    createdAt !== undefined && formatTime(createdAt),
  ]
})
</script>

<template>
  <li
    ref="element"
    :aria-current="isCurrent"
    :aria-level="row.depth + 1"
    :style="{ '--depth': Math.min(Math.max(row.depth - 1, 0), DEEPEST_INDENT) }"
  >
    <CornerDownRight v-if="row.depth" class="quiet" />
    <div class="about">
      <div class="row">
        <strong>{{ t('attempt', { number: row.number, kind: t(row.kind) }) }}</strong>
        <span v-if="isCurrent" class="badge tone-good">{{ t('current') }}</span>
        <OutcomeBadge v-if="told?.prompt && told.reason !== 'completed'" :reason="told.reason" />
      </div>
      <p v-if="told?.prompt" class="one-line">{{ told.prompt }}</p>
      <p v-if="told?.reply" class="one-line quiet">{{ told.reply }}</p>
      <p v-if="typeof summary === 'string'" class="one-line quiet" :title="summary">{{ summary }}</p>
      <FactLine :facts="facts" />
    </div>
    <div class="row">
      <button v-if="row.sessionId !== surroundings?.sessionId" class="button small" @click="$emit('show')">
        {{ t('show') }}
      </button>
      <button class="button small" @click="$emit('splitOff')">{{ t('splitOff') }}</button>
    </div>
  </li>
</template>

<style scoped>
li {
  display: flex;
  flex-wrap: wrap;
  gap: 8px;
  align-items: start;
  justify-content: end;
  padding: 10px 14px 10px calc(14px + var(--depth) * 24px);
}
li[aria-current='true'] {
  background: var(--surface-quiet);
}
.lucide {
  margin-top: 2px;
}
.about {
  flex: 1 1 220px;
  min-width: 0;
}
.row {
  flex-wrap: wrap;
}
</style>
