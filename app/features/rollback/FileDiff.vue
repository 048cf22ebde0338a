<script setup lang="ts">
import { computedAsync } from '@vueuse/core'
import { computed, shallowRef } from 'vue'
import type { Difference, Hunk } from '../../../plugin-host/checkpoints/types.ts'
import { formatBytes } from '../../locales/formats.ts'
import { t } from '../../locales/rollback.ts'
import { callHost } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'

const props = defineProps<{ id: string; path: string; difference: Difference; canFetch: boolean }>()

const FIRST_LINES = 16
const MORE_LINES = 1000
const LONGEST_LINE = 2000
const SIGNS: Partial<Record<string, string>> = { '+': 'added', '-': 'removed', '\\': 'aside' }

const fetched = computedAsync(async () => {
  const { id, path, difference, canFetch } = props
  if (!canFetch || !('omitted' in difference.diff) || difference.diff.omitted !== 'deferred') return undefined
  return callHost('rollback.diff', { id, path }).catch(explainFailure)
})
const diff = computed(() => (typeof fetched.value === 'object' ? fetched.value : props.difference.diff))

const isLink = computed(() =>
  [props.difference.from, props.difference.to].every((side) => !side || side.type === 'link'),
)

function linesOf({ oldStart, newStart, lines }: Hunk, at: number) {
  let [old, next] = [oldStart, newStart]
  // A link's target never ends in a newline.
  const numbered = lines
    .filter((line) => !isLink.value || !line.startsWith('\\'))
    .map((line) => {
      const [sign = '', text] = [line[0], line.slice(1, LONGEST_LINE) + (line.length > LONGEST_LINE ? '…' : '')]
      if (sign === '\\') return { kind: SIGNS[sign], text: t('noNewline') }
      const number = sign === '-' ? old : next
      if (sign !== '+') old++
      if (sign !== '-') next++
      return { kind: SIGNS[sign], number, sign, text }
    })
  return at ? [{ kind: 'aside', text: '⋯' }, ...numbered] : numbered
}
const lines = computed((): { kind?: string; number?: number; sign?: string; text: string }[] =>
  'hunks' in diff.value ? diff.value.hunks.flatMap(linesOf) : [],
)
const shown = shallowRef(FIRST_LINES)

const remarks = computed(() => {
  const { from, to } = props.difference
  const both = from && to && { from, to }
  const sizes = [from, to].flatMap((side) => (side ? formatBytes(side.size) : [])).join(' → ')
  return [
    both && from.type !== to.type && t('typeChange', { from: t(from.type), to: t(to.type) }),
    both &&
      from.type === to.type &&
      from.mode !== to.mode &&
      t('mode', { from: from.mode.toString(8), to: to.mode.toString(8) }),
    isLink.value && t('isLink'),
    typeof fetched.value === 'string'
      ? fetched.value
      : 'omitted' in diff.value && `${t(`${diff.value.omitted}Diff`)} ${sizes}`,
  ].filter(Boolean)
})
</script>

<template>
  <p v-if="remarks.length" class="remarks small-print">{{ remarks.join(' ') }}</p>
  <div v-if="lines.length" class="diff">
    <div v-for="({ kind, number, sign, text }, at) in lines.slice(0, shown)" :key="at" :class="kind">
      <span class="number" aria-hidden="true">{{ number }}</span>
      <span class="sign">{{ sign }}</span>
      <span>{{ text }}</span>
    </div>
    <button v-if="lines.length > shown" class="link" @click="shown += MORE_LINES">
      {{ t('moreLines', { count: lines.length - shown }) }}
    </button>
  </div>
</template>

<style scoped>
.remarks,
.diff {
  border-top: 1px solid var(--line);
}
.remarks {
  padding: 6px 14px;
}
.diff div {
  display: grid;
  grid-template-columns: minmax(42px, max-content) 20px minmax(0, 1fr);
  padding-right: 10px;
  font: 12px/20px var(--mono);
  tab-size: 4;
  white-space: pre-wrap;
}
.number,
.aside {
  color: var(--text-quiet);
}
.number,
.sign {
  text-align: center;
  user-select: none;
}
.number {
  padding-left: 6px;
  white-space: nowrap;
  text-align: end;
}
.added {
  background: var(--good-fill);
}
.added .sign {
  color: var(--good);
}
.removed {
  background: var(--bad-fill);
}
.removed .sign {
  color: var(--bad);
}
.link {
  padding: 4px 0 6px 62px;
  font-size: 12px;
}
</style>
