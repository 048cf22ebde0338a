<script setup lang="ts">
import { splitterOf } from '../../../workers/engine/api/session-search.ts'

defineProps<{ text: string; search: string }>()
</script>

<template>
  <template v-for="(piece, at) in splitterOf(search)(text)" :key="at">
    <mark v-if="at % 2">{{ piece }}</mark>
    <template v-else>{{ piece }}</template>
  </template>
</template>

<style scoped>
mark {
  border-radius: 3px;
  background: var(--warn-fill);
  box-shadow: 0 0 0 1px var(--warn-fill);
  color: var(--warn);
  font-weight: 600;
}
</style>
