<script setup lang="ts">
import { computed } from 'vue'
import { lossesIn } from '../../workers/engine/api/findings.ts'
import type { WrittenLog } from '../../workers/engine/api/types.ts'
import { wordedFinding } from '../locales/findings.ts'
import { restoredText, t } from '../locales/repair.ts'

const props = defineProps<Pick<WrittenLog, 'findings' | 'restored'>>()

const losses = computed(() => lossesIn(props.findings).map(wordedFinding))
</script>

<template>
  <div>
    <p v-for="(copy, at) in restored" :key="at">{{ restoredText(copy) }}</p>
    <p>{{ t(!losses.length ? 'noLosses' : restored?.length ? 'otherLosses' : 'losses') }}</p>
    <ul v-if="losses.length">
      <li v-for="{ title, lost } in losses" :key="title">{{ lost }}</li>
    </ul>
  </div>
</template>

<style scoped>
ul {
  margin-top: 2px;
  padding-left: 20px;
}
</style>
