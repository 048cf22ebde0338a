<script setup lang="ts">
import { computedAsync } from '@vueuse/core'
import { notifyFailure } from '../../services/notices.ts'
import { useOpenLog } from '../../services/open-log.ts'
import RestoreButton from './RestoreButton.vue'

const props = defineProps<{ indexes: number[] }>()

const log = useOpenLog()
const compacted = computedAsync(
  () => {
    const indexes = [...props.indexes]
    return log.call((api) => api.compactedAmong(indexes))
  },
  [],
  { onError: notifyFailure },
)
</script>

<template>
  <RestoreButton v-if="compacted.length" :cards="compacted" />
</template>
