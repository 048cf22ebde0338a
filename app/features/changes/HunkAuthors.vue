<script setup lang="ts">
import { computed } from 'vue'
import type { LoggedAuthor } from '../../../plugin-host/protocol/changes.ts'
import { t } from '../../locales/changes.ts'

const props = defineProps<{ authors: LoggedAuthor[] }>()
defineEmits<{ card: [seq: number] }>()

const NAMED = 3

/** The latest wrote the lines that are shown. */
const named = computed(() => props.authors.slice(-NAMED))
</script>

<template>
  <span class="authors row grow small-print">
    <button
      v-for="({ number, tool, command, seq }, at) in named"
      :key="at"
      class="one-line"
      :title="t('showCard')"
      @click="$emit('card', seq)"
    >
      <span class="link">{{ [t('turn', { number }), tool].filter(Boolean).join(' · ') }}</span>
      {{ command }}
    </button>
    <span v-if="authors.length > NAMED">{{ t('andMore', { count: authors.length - NAMED }) }}</span>
    <span v-if="authors.some(({ isUnsure }) => isUnsure)" class="badge tone-warn">{{ t('unsure') }}</span>
  </span>
</template>

<style scoped>
.authors {
  flex-wrap: wrap;
  gap: 0 14px;
}
button {
  max-width: min(100%, 420px);
}
.link {
  margin-right: 4px;
}
</style>
