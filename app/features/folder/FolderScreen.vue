<script setup lang="ts">
import { RefreshCw, ShieldAlert, ShieldCheck, Undo2, Wrench } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import { t } from '../../locales/folder.ts'
import { formatTime } from '../../locales/formats.ts'
import WorkProgress from '../../ui/WorkProgress.vue'
import { useFolder } from './folder.ts'
import FolderOutcome from './FolderOutcome.vue'
import FolderPicker from './FolderPicker.vue'
import RepairDialog from './RepairDialog.vue'
import SessionTable from './SessionTable.vue'
import StoppedDialog from './StoppedDialog.vue'

const folder = useFolder()
const asking = shallowRef<'repair' | 'undo'>()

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
  if (blocking) return { tone: 'tone-bad', icon: ShieldAlert, title: t('blocked', { count: blocking }) }
  if (damaged) return { tone: 'tone-warn', icon: ShieldAlert, title: t('damaged', { count: damaged }) }
  return rows.length
    ? { tone: 'tone-good', icon: ShieldCheck, title: t('allWell') }
    : { tone: 'tone-quiet', icon: ShieldAlert, title: t('nothingHere') }
})
</script>

<template>
  <WorkProgress v-if="folder.working" class="waiting" v-bind="work" @cancel="folder.cancel" />
  <div v-else-if="folder.report" class="folder">
    <div class="verdict row" :class="verdict.tone">
      <span class="sign"><component :is="verdict.icon" /></span>
      <div class="words">
        <h2>{{ verdict.title }}</h2>
        <p class="quiet">
          {{ t('checked', { count: folder.report.rows.length, name: folder.picked?.name ?? '' }) }}
          {{ folder.isReadOnly ? `· ${t('readOnly')}` : '' }}
        </p>
      </div>
      <div class="buttons row">
        <button class="button" @click="folder.close">{{ t('another') }}</button>
        <button v-if="!folder.isReadOnly" class="button" @click="folder.check">
          <RefreshCw />{{ t('checkAgain') }}
        </button>
        <button v-if="folder.report.steps.length" class="button primary" @click="asking = 'repair'">
          <Wrench />{{ t('repairAll') }}
        </button>
      </div>
    </div>
    <p v-if="!folder.report.isSessionsFolder && folder.report.rows.length" class="note">{{ t('notSessions') }}</p>
    <FolderOutcome v-if="folder.outcome" class="note" :outcome="folder.outcome" />
    <p v-if="folder.report.undoable && !folder.isReadOnly" class="note row">
      <span class="grow">{{ t('undoable', { time: formatTime(folder.report.undoable.time) }) }}</span>
      <button class="button small" @click="asking = 'undo'"><Undo2 />{{ t('undo') }}</button>
    </p>
    <SessionTable v-if="folder.report.rows.length" :rows="folder.report.rows" />

    <RepairDialog v-if="asking === 'repair'" :report="folder.report" @close="asking = undefined" />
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
  display: grid;
  grid-template-columns: minmax(0, 1040px);
  gap: 12px;
  justify-content: center;
  padding: 28px 16px 48px;
}
.verdict {
  flex-wrap: wrap;
  gap: 14px;
  margin-bottom: 8px;
}
.words {
  flex: 1 1 220px;
  overflow-wrap: anywhere;
}
.buttons {
  flex-wrap: wrap;
}
.sign {
  display: grid;
  flex: none;
  place-items: center;
  width: 48px;
  height: 48px;
  border-radius: 14px;
  background: var(--tone-fill);
  color: var(--tone);
}
.sign .lucide {
  width: 24px;
  height: 24px;
}
h2 {
  font-size: 20px;
  line-height: 1.3;
}
.note {
  padding: 10px 16px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--surface-quiet);
}
.waiting {
  max-width: 560px;
  margin: 20vh auto;
  padding: 0 16px;
}
</style>
