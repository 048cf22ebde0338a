<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import type { ShareReview } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'
import { useShare } from './share.ts'

const props = defineProps<{ turns: ShareReview['choices'] }>()

const FEW_TURNS = 5

const share = useShare()
const startsOpen = props.turns.length <= FEW_TURNS
const isListed = shallowRef(startsOpen)
const leftOut = computed(() => new Set(share.options.leftOutTurns))
const numbers = computed(() => props.turns.map(({ turn }) => turn))
const chosen = computed(() => numbers.value.filter((turn) => !leftOut.value.has(turn)).length)
let previous: number | undefined

/** With Shift, every turn since the one clicked before follows suit. */
function toggle(turn: number, { shiftKey }: MouseEvent) {
  const from = shiftKey ? (previous ?? turn) : turn
  const isInRange = (other: number) => other >= Math.min(from, turn) && other <= Math.max(from, turn)
  share.choose({
    leftOutTurns: numbers.value.filter((other) =>
      isInRange(other) ? !leftOut.value.has(turn) : leftOut.value.has(other),
    ),
  })
  previous = turn
}
</script>

<template>
  <details :open="startsOpen" @toggle="isListed = true">
    <summary>
      <h3>{{ t('turns') }}</h3>
      <span class="quiet">{{ t('turnsChosen', { chosen, count: turns.length }) }}</span>
    </summary>
    <div class="shortcuts row">
      <button class="link" @click="share.choose({ leftOutTurns: [] })">{{ t('all') }}</button>
      <button class="link" @click="share.choose({ leftOutTurns: numbers })">{{ t('none') }}</button>
    </div>
    <div v-if="isListed" class="list">
      <label v-for="{ turn, turnNumber, preview } in turns" :key="turn" class="row">
        <input type="checkbox" :checked="!leftOut.has(turn)" @click="toggle(turn, $event)" />
        <span class="number quiet">{{ t('turn', { turn: turnNumber }) }}</span>
        <span class="one-line">{{ preview }}</span>
      </label>
    </div>
  </details>
</template>

<style scoped>
details {
  position: relative;
}
h3 {
  display: inline;
  margin-right: 8px;
}
.shortcuts {
  position: absolute;
  top: -2px;
  right: 0;
}
.shortcuts button {
  min-width: 28px;
  min-height: 24px;
}
.list {
  max-height: 224px;
  margin-top: 4px;
  overflow-y: auto;
}
label {
  height: 28px;
  content-visibility: auto;
}
.number {
  flex: none;
  font-variant-numeric: tabular-nums;
}
</style>
