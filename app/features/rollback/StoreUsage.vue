<script setup lang="ts">
import type { Usage } from '../../../plugin-host/checkpoints/types.ts'
import { formatBytes, formatTime } from '../../locales/formats.ts'
import { t } from '../../locales/rollback.ts'

defineProps<{ usage: Usage }>()
</script>

<template>
  <section>
    <h2>{{ t('storage') }}</h2>
    <p class="quiet">{{ t('storageHint') }}</p>
    <div class="box">
      <p class="spread">
        <b>{{ t('used', { used: formatBytes(usage.bytes), quota: formatBytes(usage.quotaBytes) }) }}</b>
        <span class="small-print">
          {{ t('checkpoints', { count: usage.checkpoints }) }} · {{ t('rescueCopies', { count: usage.rescueCopies }) }}
        </span>
      </p>
      <progress :value="usage.bytes" :max="usage.quotaBytes" :aria-label="t('storage')" />
      <p v-for="{ workspace, checkpoints, lastUsed } in usage.workspaces" :key="workspace" class="spread">
        <code>{{ workspace }}</code>
        <span class="small-print">{{ t('checkpoints', { count: checkpoints }) }} · {{ formatTime(lastUsed) }}</span>
      </p>
    </div>
  </section>
</template>

<style scoped>
h2 {
  font-size: 16px;
}
.box {
  display: grid;
  gap: 10px;
  margin-top: 12px;
  padding: 14px 16px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
.spread {
  display: flex;
  flex-wrap: wrap;
  gap: 0 16px;
  align-items: baseline;
  justify-content: space-between;
}
b {
  font-weight: 500;
}
progress {
  width: 100%;
  height: 6px;
  overflow: hidden;
  border: 0;
  border-radius: 3px;
  appearance: none;
  background: var(--fill);
}
progress::-webkit-progress-bar {
  background: none;
}
progress::-webkit-progress-value {
  min-width: 4px;
  background: var(--accent);
}
progress::-moz-progress-bar {
  background: var(--accent);
}
</style>
