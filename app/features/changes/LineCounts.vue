<script setup lang="ts">
defineProps<{ added: number; removed: number }>()
</script>

<template>
  <span v-if="added || removed" class="counts small-print">
    <span class="added">+{{ added }}</span> <span class="removed">−{{ removed }}</span>
  </span>
</template>

<style scoped>
.counts {
  white-space: nowrap;
}
.added {
  color: var(--good);
}
.removed {
  color: var(--bad);
}
</style>
