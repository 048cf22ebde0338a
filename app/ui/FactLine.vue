<script setup lang="ts">
// Short facts between dots. A line breaks between two of them rather than inside a date.
defineProps<{ facts: unknown[] }>()

const SHORT = 24
</script>

<template>
  <p class="small-print">
    <template v-for="(fact, at) in facts.filter(Boolean)" :key="at">
      {{ at ? ' · ' : '' }}<span :class="{ whole: String(fact).length <= SHORT }">{{ fact }}</span>
    </template>
  </p>
</template>

<style scoped>
.whole {
  white-space: nowrap;
}
</style>
