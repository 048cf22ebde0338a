<script setup lang="ts">
// Files can be dropped on any screen, pasted outside a log, or opened with the installed app.
import { useEventListener } from '@vueuse/core'
import { shallowRef } from 'vue'
import { t } from '../locales/shell.ts'
import { useIntake } from '../services/intake.ts'
import { route } from '../services/route.ts'
import { isTyping } from '../ui/typing.ts'
import WorkProgress from '../ui/WorkProgress.vue'
import { droppedFiles } from './dropped-files.ts'

const intake = useIntake()
const isDragging = shallowRef(false)

useEventListener('dragover', (event) => {
  if (!event.dataTransfer?.types.includes('Files')) return
  event.preventDefault()
  isDragging.value = true
})
useEventListener('dragleave', ({ relatedTarget }) => (isDragging.value &&= relatedTarget !== null))
useEventListener('drop', (event) => {
  isDragging.value = false
  // The screen that is open may have taken it.
  if (event.defaultPrevented || !event.dataTransfer?.files.length) return
  event.preventDefault()
  void droppedFiles(event.dataTransfer).then(intake.addFiles)
})

useEventListener('paste', (event: ClipboardEvent) => {
  // In an open log, a paste that missed its field must not lead away.
  if (!event.clipboardData || isTyping(event) || route.value.log) return
  const files = [...event.clipboardData.files]
  const text = event.clipboardData.getData('text/plain')
  if (!files.length && text.trim()) files.push(new File([text], t('pasted')))
  void intake.addFiles(files)
})

window.launchQueue?.setConsumer(({ files }) => {
  void Promise.all(files.map((handle) => handle.getFile())).then(intake.addFiles)
})
</script>

<template>
  <div v-if="isDragging" class="drop-cover">{{ t('drop') }}</div>
  <footer v-if="intake.working">
    <WorkProgress
      :label="t('opening', { name: intake.working.name })"
      :progress="intake.working.progress"
      @cancel="intake.cancel"
    />
  </footer>
</template>

<style scoped>
.drop-cover {
  position: fixed;
  z-index: 30;
  display: grid;
  place-items: center;
  border: 2px dashed var(--accent);
  border-radius: 20px;
  background: color-mix(in srgb, var(--accent-fill) 92%, transparent);
  color: var(--accent);
  font-size: 20px;
  font-weight: 600;
  inset: 12px;
  pointer-events: none;
}
footer {
  position: fixed;
  z-index: 10;
  padding: 8px 16px;
  border-top: 1px solid var(--line);
  animation: stay-hidden 150ms;
  background: var(--surface-quiet);
  inset: auto 0 0;
}
</style>
