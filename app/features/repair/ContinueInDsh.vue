<script setup lang="ts">
import { MessageSquare, Wrench } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import type { LogSummary } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/sessions.ts'
import { useDshImport } from '../../services/dsh-import.ts'
import { explainFailure } from '../../services/notices.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { isRepairable } from '../../services/problems.ts'

const props = defineProps<{ summary: LogSummary }>()

const log = useOpenLog()
const importing = useDshImport()
const picked = shallowRef<string>()
const failure = shallowRef<string>()
const isDamaged = computed(() => isRepairable(props.summary))
const workspaceId = computed({
  get: () => picked.value ?? (importing.workspaceAt(props.summary.header.cwd) ?? importing.workspaces?.[0])?.id,
  set: (id) => (picked.value = id),
})
const label = computed(() => {
  if (!importing.working) return t(isDamaged.value ? 'repairAndOpen' : 'openAsNew')
  const { fraction } = importing.working
  return fraction ? t('sending', { percent: Math.round(100 * fraction) }) : t('working')
})

async function open() {
  if (!log.entry || !workspaceId.value) return
  failure.value = undefined
  await importing
    .openAsSession(log.entry, workspaceId.value, isDamaged.value ? props.summary.title : undefined)
    .catch((error: unknown) => (failure.value = explainFailure(error)))
}
</script>

<template>
  <div class="continue">
    <h2 class="section-title">{{ t('continueTitle') }}</h2>
    <p class="quiet">{{ t('continueDetail') }} {{ log.entry?.place ? '' : t('foreignDetail') }}</p>
    <select v-if="workspaceId" v-model="workspaceId" class="field" :aria-label="t('workspace')">
      <option v-for="{ id, title, path } in importing.workspaces" :key="id" :value="id">
        {{ title }} · {{ path }}
      </option>
    </select>
    <p v-else-if="importing.workspaces">{{ t('noWorkspace') }}</p>
    <button class="button large primary" :disabled="!workspaceId || Boolean(importing.working)" @click="open">
      <component :is="isDamaged ? Wrench : MessageSquare" />{{ label }}
    </button>
    <p v-if="failure" class="failure" role="alert">{{ failure }}</p>
  </div>
</template>

<style scoped>
.continue {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  margin-bottom: 18px;
  padding-bottom: 20px;
  border-bottom: 1px solid var(--line);
}
h2 {
  margin-bottom: -6px;
}
.failure {
  color: var(--bad);
}
</style>
