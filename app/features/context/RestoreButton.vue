<script setup lang="ts">
// Opens the choice of what to bring back: with all that a summary hides ticked, or only these cards.
import { defineAsyncComponent, shallowRef } from 'vue'
import { t } from '../../locales/context.ts'
import { useStaging } from '../../services/staging.ts'

defineProps<{ summary?: number; cards?: number[] }>()

const RestoreDialog = defineAsyncComponent(() => import('./RestoreDialog.vue'))

const staging = useStaging()
const isOpen = shallowRef(false)
</script>

<template>
  <button class="button small" :disabled="!staging.isReady" @click="isOpen = true">
    {{ t(cards ? 'bringBack' : 'undoCompaction') }}
  </button>
  <RestoreDialog v-if="isOpen" :summary="summary" :cards="cards" @close="isOpen = false" />
</template>
