<script setup lang="ts">
import { CircleCheck, CircleDashed, CircleHelp, TriangleAlert } from '@lucide/vue'
import type { Health } from '../../workers/engine/api/types.ts'
import { t } from '../locales/shell.ts'

defineProps<{ health: Health | 'unchecked' }>()

const LOOKS = {
  healthy: { tone: 'tone-good', icon: CircleCheck },
  damaged: { tone: 'tone-bad', icon: TriangleAlert },
  unsupported: { tone: 'tone-warn', icon: CircleHelp },
  unchecked: { tone: 'tone-quiet', icon: CircleDashed },
}
</script>

<template>
  <span class="badge" :class="LOOKS[health].tone"><component :is="LOOKS[health].icon" />{{ t(health) }}</span>
</template>
