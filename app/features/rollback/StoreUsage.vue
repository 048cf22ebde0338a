<script setup lang="ts">
import type { Usage } from '../../../plugin-host/checkpoints/types.ts'
import { formatBytes, formatTime } from '../../locales/formats.ts'
import { t } from '../../locales/history.ts'

defineProps<{ usage: Usage }>()
</script>

<template>
  <section>
    <h2 class="section-title">{{ t('storage') }}</h2>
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
.box {
  display: grid;
  gap: 10px;
  margin-top: 12px;
  padding: 14px 16px;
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
}
progress::-webkit-progress-value {
  min-width: 4px;
}
</style>
