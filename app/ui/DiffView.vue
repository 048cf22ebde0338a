<script setup lang="ts" generic="Given extends Hunk = Hunk">
// What changed in one file. It takes the two texts, or hunks that were found elsewhere.
import { UnfoldVertical } from '@lucide/vue'
import { computed, shallowReactive, watch } from 'vue'
import { differsOnlyInEndings, type Hunk, linesOfHunk, splitLines } from '../../workers/engine/api/code-lines.ts'
import { hunksBetween } from '../../workers/engine/api/hunks.ts'
import { t } from '../locales/code.ts'
import CodeLines from './CodeLines.vue'

const props = defineProps<{
  name: string
  before?: string
  /** With `hunks`, it is needed only to unfold the lines between them. */
  after?: string
  hunks?: Given[]
}>()
defineSlots<{ hunk?: (given: { hunk: Given; index: number }) => unknown }>()

const afterLines = computed(() => splitLines(props.after ?? ''))

/** Each hunk with the unchanged lines above it. A last part has those below the last hunk. */
const parts = computed(() => {
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-assertion -- ESLint does not know `generic`.
  const hunks = props.hunks ?? (hunksBetween(props.before ?? '', props.after ?? '') as Given[])
  let next = 1
  return [...hunks, undefined].map((hunk) => {
    const lines = (hunk ? linesOfHunk(hunk) : []).map((line) =>
      line.role === 'note' ? { ...line, text: t('noNewline') } : line,
    )
    if (differsOnlyInEndings(lines)) lines.push({ role: 'note', text: t('onlyEndings') })
    const start = Math.max(hunk?.newStart ?? afterLines.value.length + 1, next)
    const folded = { first: next, count: start - next }
    next = start + lines.filter(({ role }) => !role || role === 'added').length
    return { hunk, lines, folded }
  })
})

const unfolded = shallowReactive(new Set<number>())
watch(parts, () => unfolded.clear())

const linesFrom = ({ first, count }: { first: number; count: number }) =>
  afterLines.value.slice(first - 1, first - 1 + count).map((text, at) => ({ text, number: first + at }))
</script>

<template>
  <div class="diff-view">
    <template v-for="({ hunk, lines, folded }, index) in parts" :key="index">
      <CodeLines v-if="unfolded.has(index)" :name="name" :lines="linesFrom(folded)" lazy />
      <template v-else-if="folded.count">
        <p v-if="after === undefined" class="folded small-print">{{ t('unchanged', folded) }}</p>
        <button v-else class="folded row small-print" @click="unfolded.add(index)">
          <UnfoldVertical />{{ t('unchanged', folded) }}
        </button>
      </template>
      <template v-if="hunk">
        <div v-if="$slots.hunk" class="hunk-head row"><slot name="hunk" :hunk="hunk" :index="index" /></div>
        <CodeLines :name="name" :lines="lines" lazy />
      </template>
    </template>
  </div>
</template>

<style scoped>
.folded,
.hunk-head {
  width: 100%;
  padding: 3px 10px;
  background: var(--surface-quiet);
}
button:hover {
  background: var(--fill);
}
.hunk-head {
  border-block: 1px solid var(--line-faint);
  font-size: 12px;
}
.hunk-head:empty {
  display: none;
}
</style>
