<script setup lang="ts">
// Says that a text is too long to show, and offers all of it as a file.
import { formatBytes } from '../../locales/formats.ts'
import { t } from '../../locales/shell.ts'
import { download } from '../../services/download.ts'

defineProps<{ whole: Blob; fileName: string }>()
</script>

<template>
  <p class="small-print">
    {{ t('clipped') }}
    <button class="link" @click="download(whole, fileName)">
      {{ t('downloadWhole', { size: formatBytes(whole.size) }) }}
    </button>
  </p>
</template>
