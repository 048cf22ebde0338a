<script setup lang="ts">
import { Download, Eye, EyeOff, RotateCcw, Scissors, X } from '@lucide/vue'
import { t } from '../../locales/edits.ts'
import { download } from '../../services/download.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { useStaging } from '../../services/staging.ts'
import FeatureSlot from '../../ui/FeatureSlot.vue'
import { useCardEdits } from './card-edits.ts'
import { useCardMarks } from './card-marks.ts'

const [log, staging, marks, edits] = [useOpenLog(), useStaging(), useCardMarks(), useCardEdits()]

const exportCards = async () => download(await log.call((api) => api.exportEvents(marks.indexes())), 'cards.json')
const setExcluded = (excluded: boolean) => edits.toggleExcluded(marks.take(), excluded)
</script>

<template>
  <div class="selection foot-bar row" role="group" :aria-label="t('selection')">
    <button class="icon-button" :title="t('clear')" @click="marks.clear()"><X /></button>
    <strong role="status">{{ t('selected', { count: marks.marked.size }) }}</strong>
    <button class="link" @click="marks.markAll()">{{ t('selectAll') }}</button>
    <FeatureSlot place="selection" :indexes="marks.indexes()" />
    <button class="button small" @click="exportCards"><Download />{{ t('exportJson') }}</button>
    <template v-if="staging.count">
      <button class="button small" @click="edits.reset(marks.take())"><RotateCcw />{{ t('reset') }}</button>
      <button class="button small" @click="setExcluded(false)"><Eye />{{ t('include') }}</button>
    </template>
    <template v-if="staging.isReady">
      <button class="button small" @click="edits.trim(marks.take())"><Scissors />{{ t('trim') }}</button>
      <button class="button small" @click="setExcluded(true)"><EyeOff />{{ t('exclude') }}</button>
    </template>
  </div>
</template>

<style scoped>
.selection {
  flex-wrap: wrap;
  gap: 4px 6px;
  justify-content: end;
  padding-left: 2px;
  font-size: 12px;
}
.link {
  margin: 0 auto 0 6px;
}
</style>
