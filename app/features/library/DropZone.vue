<script setup lang="ts">
import { FileUp } from '@lucide/vue'
import { shallowRef, useTemplateRef } from 'vue'
import { inDshHome } from '../../locales/dsh-home.ts'
import { t } from '../../locales/library.ts'
import { useIntake } from '../../services/intake.ts'

defineProps<{ roomy: boolean }>()

const SAMPLE = 'sample.jsonl.zstd'

const intake = useIntake()
const picker = useTemplateRef<HTMLInputElement>('picker')

async function addPicked() {
  if (!picker.value) return
  const files = [...(picker.value.files ?? [])]
  // Otherwise choosing the same file again would not be a change.
  picker.value.value = ''
  await intake.addFiles(files)
}

const isAddingSample = shallowRef(false)

async function addSample() {
  if (isAddingSample.value) return
  isAddingSample.value = true
  await fetchSample().finally(() => (isAddingSample.value = false))
}

async function fetchSample() {
  const response = await fetch(SAMPLE)
  if (!response.ok) throw new Error(`${SAMPLE}: HTTP ${response.status}`)
  await intake.addFiles([new File([await response.blob()], SAMPLE)])
}
</script>

<template>
  <div class="zone" :class="{ roomy }">
    <span class="emblem"><FileUp /></span>
    <div class="words">
      <strong>{{ t('dropHere') }}</strong>
      <p class="quiet">{{ t('formats') }}</p>
    </div>
    <div class="actions row">
      <!-- No `accept`: logs are told by their content, and backups have any name. -->
      <input ref="picker" type="file" multiple hidden @change="addPicked" />
      <button class="button primary" @click="picker?.click()">{{ t('choose') }}</button>
      <button class="button" @click="addSample">{{ t('sample') }}</button>
    </div>
    <p v-if="roomy" class="small-print">
      {{ t('where') }} <code>{{ inDshHome('sessions', t('projectFolder'), t('sessionFolder'), '') }}</code>
    </p>
  </div>
</template>

<style scoped>
.zone {
  display: flex;
  flex-wrap: wrap;
  gap: 16px;
  align-items: center;
  padding: 20px;
  border: 1.5px dashed var(--line-strong);
  border-radius: 20px;
  background: var(--surface-quiet);
}
.roomy {
  flex-direction: column;
  padding: 44px 20px 32px;
  text-align: center;
}
.zone:not(.roomy) .words {
  flex: 1 1 200px;
}
strong {
  font-size: 15px;
}
.actions {
  flex-wrap: wrap;
  justify-content: center;
}
.small-print {
  margin-top: 8px;
}
code {
  display: inline-block;
  font-size: 12px;
}
</style>
