<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import type { Deletable } from '../../../plugin-host/protocol/trash.ts'
import { formatBytes, formatTime } from '../../locales/formats.ts'
import { inLanguage } from '../../locales/i18n.ts'
import { t } from '../../locales/trash.ts'
import { bridge, callHost } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'
import FactLine from '../../ui/FactLine.vue'
import SheetLayout from '../../ui/SheetLayout.vue'

const { sessionIds } = bridge?.dialog?.params as { sessionIds: string[] }

const rows = shallowRef<Deletable[]>([])
const ticked = ref<string[]>([])
const isBusy = shallowRef(false)
const failure = shallowRef<string>()
const deleted: string[] = []

const chosen = computed(() => rows.value.filter(({ sessionId }) => ticked.value.includes(sessionId)))
const total = computed(() => ({
  count: chosen.value.length,
  size: formatBytes(chosen.value.reduce((sum, { bytes }) => sum + bytes, 0)),
}))

const factsOf = ({ isAsked, modifiedAt, subagents, reminders }: Deletable) => [
  !isAsked && t('otherAttempt'),
  formatTime(modifiedAt),
  subagents > 0 && t('subagents', { count: subagents }),
  reminders.length > 0 && t('remindersStop', { titles: reminders.join(', ') }),
]

async function work(job: () => Promise<void>) {
  isBusy.value = true
  failure.value = undefined
  await job().catch((error: unknown) => (failure.value = explainFailure(error)))
  isBusy.value = false
}

async function preview() {
  rows.value = await callHost('trash.preview', { sessionIds })
  ticked.value = rows.value.filter(({ isSuggested }) => isSuggested).map(({ sessionId }) => sessionId)
}

const close = () => bridge?.dialog?.close(deleted)

async function confirm() {
  const { entryIds, refused } = await callHost('trash.delete', { sessionIds: [...ticked.value] })
  deleted.push(...entryIds)
  if (refused.length === 0) return close()
  const reasons = new Map(refused.map(({ sessionId, refusal }) => [sessionId, refusal]))
  rows.value = chosen.value
    .filter(({ sessionId }) => reasons.has(sessionId))
    .map((row) => ({ ...row, refusal: reasons.get(row.sessionId) }))
  ticked.value = []
  failure.value = t('notDeleted', { count: refused.length })
}

void work(preview)
</script>

<template>
  <SheetLayout :title="t('title', { count: sessionIds.length })" :hint="t('hint')" @overflow="bridge?.dialog?.grow">
    <div class="form" :aria-busy="isBusy">
      <p v-if="failure" class="callout tone-bad" role="alert">{{ failure }}</p>
      <ul v-if="rows.length" class="box">
        <li v-for="row in rows" :key="row.sessionId">
          <label class="row">
            <input v-model="ticked" type="checkbox" :value="row.sessionId" :disabled="isBusy || Boolean(row.refusal)" />
            <div class="grow">
              <p class="one-line">{{ row.title ?? row.sessionId }}</p>
              <FactLine :facts="factsOf(row)" />
              <p v-if="row.refusal" class="small-print refusal">{{ inLanguage(row.refusal) }}</p>
            </div>
            <span class="quiet">{{ formatBytes(row.bytes) }}</span>
          </label>
        </li>
      </ul>
      <progress v-else-if="isBusy" :aria-label="t('measuring')" />
    </div>
    <template #actions>
      <span class="quiet grow" role="status">{{ total.count ? t('selected', total) : '' }}</span>
      <button class="button" @click="close">{{ t('cancel') }}</button>
      <button class="button danger" :disabled="isBusy || !total.count" @click="work(confirm)">{{ t('delete') }}</button>
    </template>
  </SheetLayout>
</template>

<style scoped>
label {
  gap: 12px;
  padding: 8px 14px;
}
.refusal {
  color: var(--bad);
}
</style>
