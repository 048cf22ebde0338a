<script setup lang="ts">
// A stretch of the context between two changes, folded until it is asked for.
import { computed, shallowRef, watch } from 'vue'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t as names } from '../../locales/cards.ts'
import { t } from '../../locales/edits.ts'
import { useOpenLog } from '../../services/open-log.ts'

const props = defineProps<{ from: number; to: number }>()

const CARDS_AT_ONCE = 50

const log = useOpenLog()
const cards = shallowRef<Card[]>([])
const left = computed(() => props.to - props.from - cards.value.length)

async function unfold() {
  const end = Math.min(props.from + cards.value.length + CARDS_AT_ONCE, props.to)
  cards.value = await log.call((api) => api.contextCards(props.from, end))
}

watch([() => props.from, () => props.to], () => (cards.value = []))
</script>

<template>
  <div v-if="to > from" class="small-print">
    <p v-for="card in cards" :key="card.index" class="one-line">
      <strong>{{ names(card.kind) }}</strong> {{ card.preview }}
    </p>
    <button v-if="left" @click="unfold">{{ t('same', { count: left }) }}</button>
  </div>
</template>

<style scoped>
p {
  padding: 2px 0;
}
strong {
  margin-right: 4px;
}
button {
  width: 100%;
  padding: 4px;
  border-radius: 6px;
  background: var(--fill);
}
button:hover {
  color: var(--text);
}
</style>
