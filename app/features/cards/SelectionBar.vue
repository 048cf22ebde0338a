<script setup lang="ts">
import { t } from '../../locales/edits.ts'
import { download } from '../../services/download.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { useStaging } from '../../services/staging.ts'
import { useCardEdits } from './card-edits.ts'
import { useCardMarks } from './card-marks.ts'

const [log, staging, marks, edits] = [useOpenLog(), useStaging(), useCardMarks(), useCardEdits()]

const exportCards = async () => download(await log.call((api) => api.exportEvents(marks.indexes())), 'cards.json')
const setExcluded = (excluded: boolean) => edits.toggleExcluded(marks.take(), excluded)
</script>

<template>
  <div class="selection foot-bar row">
    <strong role="status">{{ t('selected', { count: marks.marked.size }) }}</strong>
    <button class="link" @click="marks.markAll()">{{ t('selectAll') }}</button>
    <button class="link" @click="exportCards">{{ t('exportJson') }}</button>
    <button class="link" @click="marks.clear()">{{ t('clear') }}</button>
    <button v-if="staging.count" class="link" @click="setExcluded(false)">{{ t('include') }}</button>
    <button class="button small" @click="setExcluded(true)">{{ t('exclude') }}</button>
  </div>
</template>

<style scoped>
.selection {
  flex-wrap: wrap;
  gap: 4px 14px;
  font-size: 13px;
}
strong {
  flex: auto;
  white-space: nowrap;
}
</style>
