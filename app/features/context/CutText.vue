<script setup lang="ts">
// Shows on demand what a cut leaves of its card.
import { Eye } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import type { Cut } from '../../../workers/engine/api/context.ts'
import { t } from '../../locales/context.ts'

const props = defineProps<{ cut: Cut }>()

const isOpen = shallowRef(false)
const text = computed(() => props.cut.edit.patch?.arguments ?? props.cut.edit.patch?.texts?.[0])
</script>

<template>
  <button class="icon-button" :title="t('showAfter')" :aria-expanded="isOpen" @click="isOpen = !isOpen"><Eye /></button>
  <pre v-if="isOpen" class="code-block">{{ text }}</pre>
</template>

<style scoped>
.icon-button {
  min-width: 24px;
  height: 24px;
}
pre {
  grid-column: 1 / -1;
  margin: 2px 4px 8px 0;
}
</style>
