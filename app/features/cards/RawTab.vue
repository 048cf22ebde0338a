<script setup lang="ts">
import { defineAsyncComponent } from 'vue'
import type { ShownBody } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import ClippedNote from './ClippedNote.vue'

defineProps<{ body: ShownBody }>()

const JsonView = defineAsyncComponent(() => import('../../ui/JsonView.vue'))
</script>

<template>
  <div class="form">
    <ClippedNote v-if="body.raw.whole" :whole="body.raw.whole" file-name="card.json" />
    <JsonView :text="body.raw.text" :label="t('rawJson')" />
  </div>
</template>
