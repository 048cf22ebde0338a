<script setup lang="ts">
import { FilePlus } from '@lucide/vue'
import { useFileDialog } from '@vueuse/core'
import { t } from '../../locales/repair.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { useRepair } from './repair.ts'

const [log, repair] = [useOpenLog(), useRepair()]
const { open, onChange } = useFileDialog({ reset: true })
onChange((files) => repair.addCopies([...(files ?? [])].map((file) => ({ name: file.name, file }))))
</script>

<template>
  <div class="copies">
    <p class="small-print">
      {{ t(repair.copies.length ? 'drawsOn' : log.entry?.place ? 'drawsOnOwn' : 'copiesHint') }}
    </p>
    <code v-for="({ name }, at) in repair.copies" :key="at">{{ name }}</code>
    <button class="button small" @click="open()"><FilePlus />{{ t('addCopy') }}</button>
  </div>
</template>

<style scoped>
.copies {
  display: grid;
  gap: 6px;
  justify-items: start;
  margin-top: 12px;
}
code {
  font-size: 11.5px;
  word-break: break-all;
}
</style>
