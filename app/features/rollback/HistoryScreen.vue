<script setup lang="ts">
import { History } from '@lucide/vue'
import { computedAsync, useEventListener } from '@vueuse/core'
import { shallowRef, watch } from 'vue'
import type { Applied, HistoryItem } from '../../../plugin-host/protocol/rollback.ts'
import { t } from '../../locales/history.ts'
import { useApply } from '../../services/apply.ts'
import { bridge, callHost, surroundings } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'
import { copyStaged, ownerOfSession } from '../../services/staged-storage.ts'
import HistoryRow from './HistoryRow.vue'
import StoreUsage from './StoreUsage.vue'
import TrashList from './TrashList.vue'

const PAGE = 50

const request = shallowRef({ limit: PAGE })
const history = computedAsync(() => callHost('history.list', request.value).catch(explainFailure))
const reload = (more = 0) => (request.value = { limit: request.value.limit + more })
useEventListener('focus', () => reload())
watch(
  () => surroundings.value?.running,
  () => reload(),
)

async function undo({ id, sessionId, variant }: HistoryItem) {
  const applied = await bridge?.openDialog<Applied>('rollback', { kind: 'revert', entryId: id })
  reload()
  if (applied) useApply().noteUndone(id)
  if (applied?.open && variant === 'inject') await copyStaged(ownerOfSession(sessionId), ownerOfSession(applied.open))
  if (applied?.open) await bridge?.openSession(applied.open)
}
</script>

<template>
  <div class="history page">
    <p v-if="typeof history === 'string'" role="alert">{{ history }}</p>
    <template v-else-if="history">
      <section>
        <h2 class="section-title">{{ t('history') }}</h2>
        <p class="quiet">{{ t('historyHint') }}</p>
        <ul v-if="history.items.length" class="box" :aria-label="t('history')">
          <HistoryRow v-for="item in history.items" :key="item.id" :item="item" @undo="undo(item)" />
        </ul>
        <p v-else class="box empty quiet"><History />{{ t('noHistory') }}</p>
        <button v-if="history.items.length >= request.limit" class="link" @click="reload(PAGE)">
          {{ t('older') }}
        </button>
      </section>
      <TrashList />
      <StoreUsage :usage="history.usage" />
    </template>
  </div>
</template>

<style scoped>
.history {
  gap: 32px;
  overflow-wrap: anywhere;
}
.box {
  margin: 12px 0 8px;
}
.empty {
  display: grid;
  gap: 8px;
  justify-items: center;
  padding: 32px 16px;
  text-align: center;
}
</style>
