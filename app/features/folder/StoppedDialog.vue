<script setup lang="ts">
// Asks the user to confirm that DSH is stopped, before anything in its folder changes.
import { shallowRef } from 'vue'
import { t } from '../../locales/folder.ts'
import { t as common } from '../../locales/shell.ts'
import ModalDialog from '../../ui/ModalDialog.vue'

defineProps<{ title: string; action: string; disabled?: boolean }>()
const emit = defineEmits<{ confirm: []; close: [] }>()

const isStopped = shallowRef(false)

function confirm() {
  emit('confirm')
  emit('close')
}
</script>

<template>
  <ModalDialog :title="title" @close="emit('close')">
    <slot />
    <label class="stopped">
      <input v-model="isStopped" type="checkbox" />
      <strong>{{ t('stopped') }}</strong>
      <span class="small-print">{{ t('stoppedHint') }}</span>
    </label>
    <template #actions>
      <button class="button" @click="emit('close')">{{ common('cancel') }}</button>
      <button class="button primary" :disabled="disabled || !isStopped" @click="confirm">{{ action }}</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.stopped {
  display: grid;
  grid-template-columns: 16px 1fr;
  gap: 0 10px;
  align-items: center;
  margin-top: 16px;
  padding: 10px 14px;
  border-radius: 10px;
  background: var(--warn-fill);
}
span {
  grid-column: 2;
}
</style>
