<script setup lang="ts">
import { type DraftTurn, draftProblem } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/drafts.ts'
import { useDrafts } from '../../services/drafts.ts'

defineProps<{ openId?: string }>()
const ticked = defineModel<string[]>({ required: true })

const NAME_CHARACTERS = 120

const store = useDrafts()
const startOf = (text = '') => text.trimStart().slice(0, NAME_CHARACTERS)
const nameOf = ({ prompt, reply, reasoning, calls }: DraftTurn) =>
  [prompt, reply, reasoning, calls[0]?.name].map(startOf).find(Boolean) ?? t('untitled')
const detailOf = ({ prompt, reply, calls }: DraftTurn) =>
  [calls.length && t('calls', { count: calls.length }), prompt && startOf(reply)].filter(Boolean).join(' · ')
</script>

<template>
  <ul :aria-label="t('drafts')">
    <li v-for="{ id, turn } in store.drafts" :key="id" class="row" :class="{ open: id === openId }">
      <input v-model="ticked" type="checkbox" :value="id" :aria-label="t('tick', { name: nameOf(turn) })" />
      <button class="grow" :aria-current="id === openId" @click="store.openId = id">
        <span class="one-line">{{ nameOf(turn) }}</span>
        <span class="one-line small-print">{{ detailOf(turn) }}</span>
      </button>
      <span v-if="draftProblem(turn)" class="badge tone-warn">{{ t('incomplete') }}</span>
    </li>
  </ul>
</template>

<style scoped>
ul {
  padding: 0 4px 4px;
  overflow-y: auto;
}
li {
  gap: 10px;
  padding: 0 10px;
  border-radius: 8px;
}
li:hover {
  background: var(--fill);
}
li.open {
  background: var(--accent-fill);
}
button {
  display: grid;
  align-content: center;
  height: 42px;
  text-align: left;
}
</style>
