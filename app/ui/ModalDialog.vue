<script setup lang="ts">
// Open for as long as it is mounted. The browser traps focus, closes it on Escape and gives focus back.
import { onBeforeUnmount, onMounted, useId, useTemplateRef } from 'vue'

defineProps<{ title: string }>()
defineEmits<{ close: [] }>()

const titleId = useId()
const dialog = useTemplateRef<HTMLDialogElement>('dialog')
onMounted(() => dialog.value?.showModal())
onBeforeUnmount(() => dialog.value?.close())
</script>

<template>
  <dialog ref="dialog" :aria-labelledby="titleId" closedby="any" @close="$emit('close')">
    <h2 :id="titleId">{{ title }}</h2>
    <slot />
    <div class="actions row"><slot name="actions" /></div>
  </dialog>
</template>

<style scoped>
dialog {
  width: min(440px, 100vw - 32px);
  margin: auto;
  padding: 24px;
  border: 1px solid var(--line);
  border-radius: 20px;
  background: var(--surface-raised);
  box-shadow: var(--shadow);
  color: inherit;
  overflow-wrap: anywhere;
}
dialog::backdrop {
  background: #0006;
}
h2 {
  margin-bottom: 12px;
  font-size: 16px;
}
.actions {
  justify-content: end;
  margin-top: 20px;
}
</style>
