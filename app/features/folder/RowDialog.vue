<script setup lang="ts">
// Why a file got its verdict, and what to do.
import { Wrench } from '@lucide/vue'
import { computed } from 'vue'
import type { SessionRow } from '../../../workers/engine/api/folder.ts'
import { wordedFinding } from '../../locales/findings.ts'
import { t } from '../../locales/folder.ts'
import { effectText } from '../../locales/refusals.ts'
import { t as repairText } from '../../locales/repair.ts'
import { t as common } from '../../locales/shell.ts'
import ModalDialog from '../../ui/ModalDialog.vue'
import { useFolder } from './folder.ts'
import { notesOf, titleOf } from './row-notes.ts'

const props = defineProps<{ row: SessionRow }>()
defineEmits<{ close: []; repair: [] }>()

const folder = useFolder()
const hasStep = computed(() => folder.report?.steps.some(({ path }) => path === props.row.path))
const findings = computed(() =>
  props.row.findings
    .filter(({ impact }) => impact !== 'none')
    .map((finding) => ({ ...finding, ...wordedFinding(finding) })),
)
</script>

<template>
  <ModalDialog class="verdict-of-row" :title="titleOf(row)" @close="$emit('close')">
    <code class="quiet">{{ row.path }}</code>
    <p v-if="row.impact !== 'none'" class="callout" :class="row.blocksStartup ? 'tone-bad' : 'tone-warn'">
      {{ effectText(row) }}
    </p>
    <p v-for="note in notesOf(row)" :key="note">{{ note }}</p>
    <p v-if="row.needsCwd">{{ t('cwdNeeded') }}</p>
    <section v-for="{ code, title, cause, repair, dshError } in findings" :key="code">
      <h3>{{ title }}</h3>
      <p class="quiet">{{ cause }}</p>
      <p v-if="dshError">
        <span class="quiet">{{ repairText('dshError') }}: </span><code lang="en">{{ dshError }}</code>
      </p>
      <p>
        <span class="quiet">{{ repairText('repair') }}: </span>{{ repair }}
      </p>
    </section>
    <template #actions>
      <button class="button" @click="$emit('close')">{{ common('close') }}</button>
      <button v-if="row.header" class="button" @click="folder.showLog(row)">{{ t('showLog') }}</button>
      <button v-if="hasStep" class="button primary" @click="$emit('repair')"><Wrench />{{ t('repairOne') }}</button>
    </template>
  </ModalDialog>
</template>

<style>
dialog.verdict-of-row.verdict-of-row {
  width: min(600px, 100vw - 24px);
}
</style>

<style scoped>
code {
  font-size: 12px;
}
code ~ p,
section {
  margin-top: 12px;
  font-size: 13.5px;
}
h3 {
  font-size: 14px;
}
</style>
