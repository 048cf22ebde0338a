<script setup lang="ts">
import { computed } from 'vue'
import type { TurnChanges } from '../../../plugin-host/protocol/changes.ts'
import { t } from '../../locales/changes.ts'
import type { ReviewState } from './review.ts'

const props = defineProps<{ state: ReviewState }>()
const emit = defineEmits<{ choose: [first?: number, last?: number] }>()

const PROMPT_LENGTH = 60

/** The chosen turn is offered while the list is still loading. */
const turns = computed((): Pick<TurnChanges, 'turn' | 'number' | 'prompt'>[] => {
  const { turns, range, changes } = props.state
  if (range.first === undefined || turns?.some(({ turn }) => turn === range.first)) return turns ?? []
  return [{ turn: range.first, number: changes?.numbers[0] ?? range.first, prompt: '' }, ...(turns ?? [])]
})
const later = computed(() => turns.value.filter(({ turn }) => turn > (props.state.range.first ?? Infinity)))

function turnOf({ target }: Event) {
  const { value } = target as HTMLSelectElement
  return value ? Number(value) : undefined
}
const labelled = (label: string, prompt: string) =>
  prompt ? `${label} · ${prompt.slice(0, PROMPT_LENGTH).toWellFormed()}` : label
</script>

<template>
  <select
    class="field"
    :aria-label="t('turns')"
    :value="state.range.first ?? ''"
    @change="emit('choose', turnOf($event), turnOf($event))"
  >
    <option value="">{{ t('wholeSession') }}</option>
    <option v-for="{ turn, number, prompt } in turns" :key="turn" :value="turn">
      {{ labelled(t('turn', { number }), prompt) }}
    </option>
  </select>
  <select
    v-if="later.length"
    class="field last"
    :aria-label="t('upTo')"
    :value="state.range.last"
    @change="emit('choose', state.range.first, turnOf($event))"
  >
    <option :value="state.range.first">{{ t('onlyThisTurn') }}</option>
    <option v-for="{ turn, number, prompt } in later" :key="turn" :value="turn">
      {{ labelled(t('upToTurn', { number }), prompt) }}
    </option>
  </select>
</template>

<style scoped>
select {
  flex: 1 1 140px;
  width: 0;
  max-width: 300px;
  text-overflow: ellipsis;
}
.last {
  max-width: 180px;
}
</style>
