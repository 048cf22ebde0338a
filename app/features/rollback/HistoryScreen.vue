<script setup lang="ts">
import { History } from '@lucide/vue'
import { computedAsync, useEventListener } from '@vueuse/core'
import { shallowRef, useTemplateRef, watch } from 'vue'
import type { Applied, HistoryItem } from '../../../plugin-host/protocol/rollback.ts'
import { t } from '../../locales/rollback.ts'
import { bridge, callHost, surroundings } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'
import HistoryRow from './HistoryRow.vue'
import RollbackPreview from './RollbackPreview.vue'
import StoreUsage from './StoreUsage.vue'

const PAGE = 50

const request = shallowRef({ limit: PAGE })
const history = computedAsync(() => callHost('history.list', request.value).catch(explainFailure))
const reload = (more = 0) => (request.value = { limit: request.value.limit + more })
useEventListener('focus', () => reload())
watch(
  () => surroundings.value?.running,
  () => reload(),
)

const undoing = shallowRef<HistoryItem>()
const dialog = useTemplateRef<HTMLDialogElement>('dialog')
watch(dialog, (element) => element?.showModal())

async function finish(applied?: Applied) {
  dialog.value?.close()
  reload()
  if (applied?.open) await bridge?.openSession(applied.open)
}
</script>

<template>
  <div class="history">
    <p v-if="typeof history === 'string'" role="alert">{{ history }}</p>
    <template v-else-if="history">
      <section>
        <h2>{{ t('history') }}</h2>
        <p class="quiet">{{ t('historyHint') }}</p>
        <ul v-if="history.items.length" class="box" :aria-label="t('history')">
          <HistoryRow v-for="item in history.items" :key="item.id" :item="item" @undo="undoing = item" />
        </ul>
        <p v-else class="box empty quiet"><History />{{ t('noHistory') }}</p>
        <button v-if="history.items.length >= request.limit" class="link" @click="reload(PAGE)">
          {{ t('older') }}
        </button>
      </section>
      <StoreUsage :usage="history.usage" />
    </template>
    <dialog v-if="undoing" ref="dialog" :aria-label="t('revertTitle')" @close="undoing = undefined">
      <RollbackPreview :intent="{ kind: 'revert', entryId: undoing.id }" @close="finish" />
    </dialog>
  </div>
</template>

<style scoped>
.history {
  display: grid;
  grid-template-columns: minmax(0, 820px);
  gap: 32px;
  justify-content: center;
  padding: 28px 16px 72px;
  overflow-wrap: anywhere;
}
h2 {
  font-size: 16px;
}
.box {
  margin: 12px 0 8px;
  padding: 0;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  list-style: none;
}
.empty {
  display: grid;
  gap: 8px;
  justify-items: center;
  padding: 32px 16px;
  text-align: center;
}
dialog {
  width: min(1040px, 100vw - 16px);
  max-width: none;
  height: min(760px, 100dvh - 16px);
  max-height: none;
  margin: auto;
  padding: 0;
  border: 1px solid var(--line);
  border-radius: 20px;
  background: var(--surface);
  color: inherit;
}
dialog::backdrop {
  background: #0006;
}
</style>
