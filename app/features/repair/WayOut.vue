<script setup lang="ts">
// For a session that a repair does not cure.
import { Pencil, Scissors } from '@lucide/vue'
import { computed } from 'vue'
import type { Finding } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/repair.ts'
import { hrefOf, route } from '../../services/route.ts'

const props = defineProps<{ finding: Finding }>()

const isOverflow = computed(() => props.finding.code === 'overflow')
const target = computed(() => (isOverflow.value ? { sort: 'size' } : { card: String(props.finding.card) }))
</script>

<template>
  <div class="way">
    <h2 class="section-title">{{ t('wayOut') }}</h2>
    <p class="quiet">{{ t(isOverflow ? 'trimHint' : 'editHint') }}</p>
    <a class="button large primary" :href="hrefOf({ log: route.log, ...target })">
      <component :is="isOverflow ? Scissors : Pencil" />{{ t(isOverflow ? 'toLargest' : 'toFailure') }}
    </a>
  </div>
</template>

<style scoped>
.way {
  display: grid;
  gap: 4px;
  margin-bottom: 18px;
  padding-bottom: 20px;
  border-bottom: 1px solid var(--line);
}
a {
  margin-top: 6px;
}
</style>
