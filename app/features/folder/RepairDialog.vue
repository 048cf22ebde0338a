<script setup lang="ts">
import { computed, reactive, shallowRef } from 'vue'
import type { FolderReport, RepairStep, SessionRow } from '../../../workers/engine/api/folder.ts'
import { isWindows } from '../../locales/dsh-home.ts'
import { t } from '../../locales/folder.ts'
import { useFolder } from './folder.ts'
import { titleOf } from './row-notes.ts'
import StoppedDialog from './StoppedDialog.vue'

const props = defineProps<{ report: FolderReport; only?: string }>()

const ABSOLUTE_PATH = isWindows ? /^([A-Za-z]:[/\\]|\\\\)/ : /^\//

const folder = useFolder()
const rowAt = new Map(props.report.rows.map((row) => [row.path, row]))
const rowOf = ({ path }: RepairStep) => rowAt.get(path) as SessionRow
const steps = props.report.steps.filter(({ path }) => path === (props.only ?? path))
const isChosen = reactive(
  Object.fromEntries(steps.map(({ path, isOptional }) => [path, !isOptional || Boolean(props.only)])),
)
const chosen = computed(() => steps.filter(({ path }) => isChosen[path]))
const cwd = shallowRef('')
const asksForCwd = computed(() => chosen.value.some((step) => step.writes && rowOf(step).needsCwd))
const isCwdValid = computed(() => !asksForCwd.value || ABSOLUTE_PATH.test(cwd.value.trim()))

function describe(step: RepairStep) {
  const { donor, missingAttachments, isRedundant, keepsId } = rowOf(step)
  const sentences = [
    step.writes && t(keepsId ? 'writesInPlace' : 'writes'),
    step.writes && donor && t('refills', { count: donor.messages }),
    step.writes && missingAttachments.length > 0 && t('dropsImages'),
    isRedundant && t('redundant'),
    t(step.setsAside ? 'setsAside' : 'staysPut'),
  ]
  return sentences.filter(Boolean).join(' ')
}
</script>

<template>
  <StoppedDialog
    class="plan"
    :title="t(only ? 'repairOne' : 'planTitle')"
    :action="t('confirmRepair', { count: chosen.length })"
    :disabled="!chosen.length || !isCwdValid"
    @confirm="folder.repair(chosen, cwd.trim() || undefined)"
  >
    <p class="quiet">{{ t(folder.isReadOnly ? 'planReadOnly' : 'planPromise') }}</p>
    <ul class="box">
      <li v-for="step in steps" :key="step.path">
        <label>
          <input v-model="isChosen[step.path]" type="checkbox" />
          <strong class="one-line">{{ titleOf(rowOf(step)) }}</strong>
          <code class="quiet">{{ step.path }}</code>
          <span>{{ describe(step) }}</span>
        </label>
      </li>
    </ul>
    <label v-if="asksForCwd" class="cwd">
      {{ t('cwd') }}
      <input v-model="cwd" class="field" spellcheck="false" :aria-invalid="!isCwdValid" />
      <span v-if="!isCwdValid" class="small-print">{{ t('cwdInvalid') }}</span>
    </label>
  </StoppedDialog>
</template>

<style>
dialog.plan.plan {
  width: min(680px, 100vw - 24px);
}
</style>

<style scoped>
ul.box {
  max-height: 42vh;
  margin-top: 12px;
  overflow-y: auto;
}
li {
  content-visibility: auto;
  contain-intrinsic-size: auto 80px;
}
li label {
  display: grid;
  grid-template-columns: 16px minmax(0, 1fr);
  gap: 0 10px;
  align-items: center;
  padding: 8px 14px;
  font-size: 13px;
}
li :is(code, span) {
  grid-column: 2;
}
code {
  font-size: 11.5px;
  line-height: 1.45;
  word-break: break-all;
}
.cwd {
  display: grid;
  gap: 4px;
  margin-top: 14px;
}
</style>
