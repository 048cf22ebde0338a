<script setup lang="ts">
import { Check, Copy } from '@lucide/vue'
import { useClipboard } from '@vueuse/core'
import { computed } from 'vue'
import { t } from '../locales/shell.ts'

/** Without a label it is an icon. A function is asked for the text at the click. */
const props = defineProps<{ text: string | (() => string | Promise<string | undefined>); label?: string }>()

const { copy, copied } = useClipboard({ legacy: true })
const name = computed(() => (copied.value ? t('copied') : (props.label ?? t('copy'))))

async function copyText() {
  const text = typeof props.text === 'string' ? props.text : await props.text()
  if (text !== undefined) await copy(text)
}
</script>

<template>
  <button type="button" :class="label ? 'button' : 'icon-button'" :title="label ? undefined : name" @click="copyText">
    <component :is="copied ? Check : Copy" />{{ label && name }}
  </button>
</template>
