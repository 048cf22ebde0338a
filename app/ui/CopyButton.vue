<script setup lang="ts">
import { Check, Copy } from '@lucide/vue'
import { useClipboard } from '@vueuse/core'
import { t } from '../locales/shell.ts'

defineProps<{ text: string }>()

const { copy, copied } = useClipboard({ legacy: true })
</script>

<template>
  <button type="button" class="icon-button" :title="t(copied ? 'copied' : 'copy')" @click="copy(text)">
    <component :is="copied ? Check : Copy" />
  </button>
</template>
