<script setup lang="ts">
import { computedAsync } from '@vueuse/core'
import { computed, shallowRef, watch } from 'vue'
import { t } from '../../locales/attempts.ts'
import { bridge, callHost, surroundings } from '../../services/host.ts'
import { explainFailure, notifyFailure } from '../../services/notices.ts'
import { useOpenLog } from '../../services/open-log.ts'
import AttemptRow from './AttemptRow.vue'
import { rowsOf } from './tree.ts'

const log = useOpenLog()
const changes = shallowRef(0)
watch(
  () => surroundings.value?.running,
  () => changes.value++,
)
const request = computed(() => ({ sessionId: log.entry?.sessionId, changes: changes.value }))
const tree = computedAsync(() => {
  const { sessionId } = request.value
  return sessionId ? callHost('attempts.tree', { sessionId }).catch(explainFailure) : { current: '', nodes: [] }
})
const rows = computed(() => (typeof tree.value === 'object' ? rowsOf(tree.value.nodes) : []))

const isBusy = shallowRef(false)
async function act(job: () => unknown) {
  if (isBusy.value) return
  isBusy.value = true
  try {
    await job()
  } catch (error) {
    notifyFailure(error)
  }
  isBusy.value = false
  changes.value++
}
const show = (sessionId: string) => act(() => bridge?.openSession(sessionId))
const splitOff = (sessionId: string) =>
  act(async () => {
    await callHost('attempts.splitOff', { sessionId })
    await bridge?.openSession(sessionId, t('wasSplitOff'))
  })
</script>

<template>
  <section class="page">
    <p v-if="typeof tree === 'string'" role="alert">{{ tree }}</p>
    <template v-else-if="tree && rows.length > 1">
      <p class="quiet">{{ t('treeHint', { count: rows.length }) }}</p>
      <ul class="box" :aria-label="t('attempts')">
        <AttemptRow
          v-for="row in rows"
          :key="row.sessionId"
          :row="row"
          :is-current="row.sessionId === tree.current"
          :changes="changes"
          @show="show(row.sessionId)"
          @split-off="splitOff(row.sessionId)"
        />
      </ul>
    </template>
    <p v-else-if="tree" class="box empty quiet">{{ t('noAttempts') }}</p>
  </section>
</template>

<style scoped>
.empty {
  padding: 32px 16px;
  text-align: center;
}
</style>
