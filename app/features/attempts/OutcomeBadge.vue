<script setup lang="ts">
import { computed } from 'vue'
import { t } from '../../locales/attempts.ts'

/** The kind of a turn's end reason. A running turn has none. */
const { reason = 'running' } = defineProps<{ reason?: string }>()

const TONES = {
  completed: 'tone-good',
  error: 'tone-bad',
  'max-tokens': 'tone-warn',
  aborted: 'tone-warn',
  running: 'tone-quiet',
}

const outcome = computed(() => (reason in TONES ? (reason as keyof typeof TONES) : 'aborted'))
</script>

<template>
  <span class="badge" :class="TONES[outcome]">{{ t(outcome) }}</span>
</template>
