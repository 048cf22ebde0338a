<script setup lang="ts">
import { computed } from 'vue'
import { isGapNote, isSummary } from '../../../workers/engine/api/context.ts'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/context.ts'
import RestoreButton from './RestoreButton.vue'

const props = defineProps<{ card: Card }>()

const standsIn = computed(() => isSummary(props.card) || isGapNote(props.card.messageId))
</script>

<template>
  <div v-if="standsIn || card.state === 'compacted'" class="callout tone-quiet row">
    <p class="grow">{{ t(standsIn ? 'isSummary' : 'isCompacted') }}</p>
    <RestoreButton v-if="standsIn" :summary="card.index" />
    <RestoreButton v-else :cards="[card.index]" />
  </div>
</template>
