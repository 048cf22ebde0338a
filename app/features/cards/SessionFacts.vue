<script setup lang="ts">
import { computed } from 'vue'
import type { LogSummary } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { formatBytes, formatNumber, formatTime } from '../../locales/formats.ts'

const props = defineProps<{ summary: LogSummary }>()

const facts = computed(() => {
  const { header, model, lastTime, cards, events, fileBytes, decodedBytes } = props.summary
  return [
    [t('cwd'), header.cwd],
    [t('model'), model],
    [t('created'), formatTime(header.createdAt)],
    [t('lastEvent'), formatTime(lastTime)],
    [t('contents'), t('counts', { cards: formatNumber(cards), events: formatNumber(events) })],
    [
      t('file'),
      t('sizes', { version: header.version, file: formatBytes(fileBytes), decoded: formatBytes(decodedBytes) }),
    ],
    [t('id'), header.id],
    [t('parent'), header.parentSession],
  ].filter(([, value]) => value)
})
</script>

<template>
  <div class="facts">
    <h2>{{ t('session') }}</h2>
    <p class="small-print">{{ t('choose') }}</p>
    <dl>
      <div v-for="[name, value] in facts" :key="name">
        <dt class="small-print">{{ name }}</dt>
        <dd>{{ value }}</dd>
      </div>
    </dl>
  </div>
</template>

<style scoped>
.facts {
  padding: 14px 20px;
  overflow-y: auto;
}
dl {
  display: grid;
  gap: 14px;
  margin-top: 14px;
  padding-top: 16px;
  border-top: 1px solid var(--line);
  overflow-wrap: anywhere;
}
</style>
