<script setup lang="ts">
import { computed } from 'vue'
import type { Progress } from '../../workers/engine/api/types.ts'
import { t } from '../locales/shell.ts'

const props = defineProps<{ progress?: Progress; label?: string }>()
defineEmits<{ cancel: [] }>()

const name = computed(() => props.label ?? t(props.progress?.phase ?? 'reading'))
</script>

<template>
  <div class="work row">
    <span class="one-line quiet">{{ name }}</span>
    <progress :value="progress?.fraction ?? 0" :aria-label="name" />
    <button type="button" class="button small" @click="$emit('cancel')">{{ t('cancel') }}</button>
  </div>
</template>

<style scoped>
.work {
  gap: 12px;
}
progress {
  flex: 1 0 48px;
  width: 0;
}
</style>
