<script setup lang="ts">
import { defineAsyncComponent } from 'vue'
import type { ShownText } from '../../../workers/log.worker.ts'
import { formatBytes } from '../../locales/formats.ts'
import { t } from '../../locales/shell.ts'
import { download } from '../../services/download.ts'

defineProps<{ shown: ShownText; label: string; isJson?: boolean }>()

const CodeView = defineAsyncComponent(() => import('../../ui/CodeView.vue'))
</script>

<template>
  <div>
    <p v-if="shown.whole" class="small-print">
      {{ t('clipped') }}
      <button class="link" @click="download(shown.whole, isJson ? 'card.json' : 'card.txt')">
        {{ t('downloadWhole', { size: formatBytes(shown.whole.size) }) }}
      </button>
    </p>
    <CodeView :text="shown.text" :label="label" :is-json="isJson" />
  </div>
</template>

<style scoped>
p {
  margin-bottom: 8px;
}
</style>
