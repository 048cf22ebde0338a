<script setup lang="ts">
import { computedAsync } from '@vueuse/core'
import { shallowRef } from 'vue'
import { t } from '../../locales/compare.ts'
import { t as ofRollback } from '../../locales/rollback.ts'
import { t as common } from '../../locales/shell.ts'
import { bridge, callHost } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'
import FactList from './FactList.vue'
import FileList from './FileList.vue'
import SheetLayout from '../../ui/SheetLayout.vue'

const dialog = bridge?.dialog
const { sessionId, turn, attemptIds } = dialog?.params as { sessionId: string; turn: number; attemptIds: string[] }

const numberOf = (id: string) => attemptIds.indexOf(id) + 1
const others = attemptIds.filter((id) => id !== sessionId)
const otherId = shallowRef(attemptIds[numberOf(sessionId) - 2] ?? others[0] ?? sessionId)
const comparison = computedAsync(() =>
  callHost('rollback.compare', { sessionId, turn, otherId: otherId.value }).catch(explainFailure),
)
</script>

<template>
  <SheetLayout
    :title="t('compareTitle')"
    :hint="t('compareHint', { from: numberOf(otherId), to: numberOf(sessionId) })"
    @overflow="dialog?.grow"
  >
    <template v-if="others.length > 1" #controls>
      <select v-model="otherId" class="field" :aria-label="t('compareWith')">
        <option v-for="id in others" :key="id" :value="id">{{ t('attempt', { number: numberOf(id) }) }}</option>
      </select>
    </template>
    <p v-if="!comparison" class="quiet" role="status">{{ ofRollback('reading') }}</p>
    <p v-else-if="typeof comparison === 'string'" role="alert">{{ comparison }}</p>
    <div v-else :key="comparison.id" class="parts">
      <FileList v-if="comparison.files.length" :id="comparison.id" :files="comparison.files" compares />
      <p v-else class="quiet">{{ t('sameFiles') }}</p>
      <FactList
        v-slot="{ item }"
        :title="ofRollback('notCovered')"
        :list="{ items: comparison.notCovered, total: comparison.notCovered.length }"
      >
        <code>{{ item.path }}</code> <span class="small-print">{{ ofRollback(item.reason) }}</span>
      </FactList>
    </div>
    <template #actions>
      <button class="button" @click="dialog?.close()">{{ common('close') }}</button>
    </template>
  </SheetLayout>
</template>

<style scoped>
select {
  width: auto;
}
.parts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 22px;
}
</style>
