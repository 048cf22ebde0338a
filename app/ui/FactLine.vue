<script setup lang="ts">
// Short facts between dots. A line breaks between two of them rather than inside a date.
defineProps<{ facts: unknown[] }>()
</script>

<template>
  <p class="small-print">
    <template v-for="(fact, at) in facts.filter(Boolean)" :key="at">
      {{ at ? ' · ' : '' }}<span>{{ fact }}</span>
    </template>
  </p>
</template>

<style scoped>
span {
  display: inline-block;
}
</style>
