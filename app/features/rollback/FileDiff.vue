<script setup lang="ts">
// The diff of one row of a preview. A large preview leaves some to be fetched.
import { computedAsync } from '@vueuse/core'
import { computed, shallowRef } from 'vue'
import type { Difference } from '../../../plugin-host/checkpoints/types.ts'
import { t } from '../../locales/rollback.ts'
import { callHost } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'
import DiffView from '../../ui/DiffView.vue'
import FileRemarks from '../../ui/FileRemarks.vue'

const props = defineProps<{ id: string; path: string; difference: Difference; canFetch: boolean }>()

/** A preview is first of all a list of files, which one long diff would push out of sight. */
const FIRST_LINES = 16

const fetched = computedAsync(async () => {
  const { id, path, difference, canFetch } = props
  if (!canFetch || !('omitted' in difference.diff) || difference.diff.omitted !== 'deferred') return undefined
  return callHost('rollback.diff', { id, path }).catch(explainFailure)
})
const diff = computed(() => (typeof fetched.value === 'object' ? fetched.value : props.difference.diff))

const isWhole = shallowRef(false)
const shown = computed(() => {
  // A link's target never ends in a newline.
  const isLink = (props.difference.to ?? props.difference.from)?.type === 'link'
  let room = isWhole.value ? Infinity : FIRST_LINES
  const hunks = ('hunks' in diff.value ? diff.value.hunks : []).map((hunk) => {
    const all = hunk.lines.filter((line) => !isLink || !line.startsWith('\\'))
    const lines = all.slice(0, Math.max(room, 0))
    room -= all.length
    return { ...hunk, lines }
  })
  return { hunks: hunks.filter(({ lines }) => lines.length > 0), more: Math.max(-room, 0) }
})
</script>

<template>
  <p v-if="typeof fetched === 'string'" class="failure small-print" role="alert">{{ fetched }}</p>
  <FileRemarks
    v-else
    :from="difference.from"
    :to="difference.to"
    :omitted="'omitted' in diff ? diff.omitted : undefined"
  />
  <div v-if="shown.hunks.length" class="diff">
    <DiffView :name="path" :hunks="shown.hunks" />
    <button v-if="shown.more" class="link" @click="isWhole = true">{{ t('moreLines', { count: shown.more }) }}</button>
  </div>
</template>

<style scoped>
.failure,
.diff {
  border-top: 1px solid var(--line);
}
.failure,
.link {
  padding: 6px 14px;
}
</style>
