<script setup lang="ts">
import type { ShownBody } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import LongText from './LongText.vue'

defineProps<{ body: ShownBody }>()
</script>

<template>
  <LongText :shown="body.raw" :label="t('rawJson')" is-json />
</template>
