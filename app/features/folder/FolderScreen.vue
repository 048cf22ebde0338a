<script setup lang="ts">
import { RefreshCw, Undo2, Wrench } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import type { SessionRow } from '../../../workers/engine/api/folder.ts'
import { t } from '../../locales/folder.ts'
import { formatTime } from '../../locales/formats.ts'
import { t as common } from '../../locales/shell.ts'
import VerdictHeading from '../../ui/VerdictHeading.vue'
import WorkProgress from '../../ui/WorkProgress.vue'
import { useFolder } from './folder.ts'
import FolderOutcome from './FolderOutcome.vue'
import FolderPicker from './FolderPicker.vue'
import RepairDialog from './RepairDialog.vue'
import RowDialog from './RowDialog.vue'
import SessionTable from './SessionTable.vue'
import StoppedDialog from './StoppedDialog.vue'

const folder = useFolder()
const asking = shallowRef<'repair' | 'undo'>()

const explained = shallowRef<SessionRow>()
/** The one file to repair, if not all. */
const only = shallowRef<string>()

function askToRepair(path?: string) {
  ;[only.value, explained.value, asking.value] = [path, undefined, 'repair']
}

const hasPlainLogs = computed(() => folder.report?.rows.some(({ findingCounts }) => findingCounts['wrong-encoding']))

const work = computed(() => {
  if (!folder.working?.progress) return { label: t('listing') }
  const { job, progress } = folder.working
  return {
    label: t(job, { ...progress }),
    progress: { phase: 'reading' as const, fraction: progress.done / progress.total },
  }
})

const verdict = computed(() => {
  const rows = folder.report?.rows ?? []
  const blocking = rows.filter(({ blocksStartup }) => blocksStartup).length
  const damaged = rows.filter(
    ({ health, repairedAs, needsCwd }) => (health !== 'healthy' || needsCwd) && !repairedAs,
  ).length
  if (blocking)
    return { tone: 'tone-bad', title: t(rows[0]?.release === '0.2' ? 'emptied' : 'blocked', { count: blocking }) }
  if (damaged) return { tone: 'tone-warn', title: t('damaged', { count: damaged }) }
  return rows.length ? { tone: 'tone-good', title: common('healthy') } : { tone: 'tone-quiet', title: t('nothingHere') }
})
</script>

<template>
  <WorkProgress v-if="folder.working" class="page-progress" v-bind="work" @cancel="folder.cancel" />
  <div v-else-if="folder.report" class="folder page">
    <VerdictHeading v-bind="verdict">
      {{ t('checked', { count: folder.report.rows.length, name: folder.picked?.name ?? '' }) }}
      {{ folder.isReadOnly ? `· ${t('readOnly')}` : '' }}
      <template #actions>
        <div class="buttons row">
          <button class="button" @click="folder.close">{{ t('another') }}</button>
          <button v-if="!folder.isReadOnly" class="button" @click="folder.check">
            <RefreshCw />{{ t('checkAgain') }}
          </button>
          <button v-if="folder.report.steps.length" class="button primary" @click="askToRepair()">
            <Wrench />{{ t('repairAll') }}
          </button>
        </div>
      </template>
    </VerdictHeading>
    <p v-if="folder.report.kind !== 'sessions' && folder.report.rows.length" class="note box">
      {{ t(folder.report.kind === 'project' ? 'oneProject' : 'notSessions') }}
    </p>
    <p v-if="hasPlainLogs && folder.picked?.name === 'sessions'" class="note box">{{ t('plainLogs') }}</p>
    <FolderOutcome v-if="folder.outcome" class="note box" :outcome="folder.outcome" />
    <p v-if="folder.report.undoable && !folder.isReadOnly" class="note box row">
      <span class="grow">{{ t('undoable', { time: formatTime(folder.report.undoable.time) }) }}</span>
      <button class="button small" @click="asking = 'undo'"><Undo2 />{{ t('undo') }}</button>
    </p>
    <SessionTable v-if="folder.report.rows.length" :rows="folder.report.rows" @explain="explained = $event" />

    <RowDialog v-if="explained" :row="explained" @repair="askToRepair(explained.path)" @close="explained = undefined" />

    <RepairDialog v-if="asking === 'repair'" :report="folder.report" :only="only" @close="asking = undefined" />
    <StoppedDialog
      v-if="asking === 'undo' && folder.report.undoable"
      :title="t('undoTitle')"
      :action="t('undo')"
      @confirm="folder.undo(folder.report.undoable.record)"
      @close="asking = undefined"
    >
      <p>{{ t('undoDetail') }}</p>
    </StoppedDialog>
  </div>
  <FolderPicker v-else />
</template>

<style scoped>
.folder {
  --page-width: 1040px;
}
.verdict {
  margin-bottom: 8px;
}
.buttons {
  flex-wrap: wrap;
}
.note {
  padding: 10px 16px;
  background: var(--surface-quiet);
}
</style>
