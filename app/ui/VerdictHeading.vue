<script setup lang="ts">
import { ShieldAlert, ShieldCheck } from '@lucide/vue'

defineProps<{ tone: string; title: string }>()
</script>

<template>
  <div class="verdict row">
    <span class="emblem" :class="tone"><component :is="tone === 'tone-good' ? ShieldCheck : ShieldAlert" /></span>
    <div class="words">
      <h2>{{ title }}</h2>
      <p class="quiet"><slot /></p>
    </div>
    <slot name="actions" />
  </div>
</template>

<style scoped>
.verdict {
  flex-wrap: wrap;
  gap: 14px;
}
.words {
  flex: 1 1 220px;
  overflow-wrap: anywhere;
}
h2 {
  font-size: 20px;
  line-height: 1.3;
}
</style>
