<script setup lang="ts">
import { Layers, Trash2 } from '@lucide/vue'
import { formatBytes } from '../../locales/formats.ts'
import { t } from '../../locales/trash.ts'
import type { Selection } from './selection.ts'

defineProps<{ selection: Selection }>()
</script>

<template>
  <div class="bar row">
    <label class="row grow">
      <input
        type="checkbox"
        :checked="selection.isAll"
        :indeterminate="selection.ids.length > 0 && !selection.isAll"
        :aria-label="t('selectAll')"
        @change="selection.tickAll(!selection.isAll)"
      />
      <span v-if="selection.ids.length">
        {{ t('selected', { count: selection.ids.length, size: formatBytes(selection.bytes) }) }}
      </span>
      <span v-else class="quiet">{{ t('selectAll') }}</span>
    </label>
    <button v-if="selection.ids.length" class="button small danger" @click="selection.remove(selection.ids)">
      <Trash2 />{{ t('deleteSelected') }}
    </button>
    <button v-else class="button small" @click="selection.removeOldAttempts()">
      <Layers />{{ t('deleteOldAttempts') }}
    </button>
  </div>
</template>

<style scoped>
.bar {
  position: sticky;
  top: 0;
  z-index: 2;
  margin-block: -6px;
  padding: 6px 0 6px 15px;
  background: var(--surface);
}
label {
  gap: 12px;
}
</style>
