<script setup lang="ts">
import { X } from '@lucide/vue'
import { computedAsync } from '@vueuse/core'
import { computed, ref, shallowRef, watch } from 'vue'
import { t } from '../../locales/attempts.ts'
import { t as common } from '../../locales/shell.ts'
import { bridge, callHost, surroundings } from '../../services/host.ts'
import { explainFailure, notifyFailure } from '../../services/notices.ts'
import AttemptTranscript from './AttemptTranscript.vue'
import { markDifferences } from './word-marks.ts'

const SIDES = ['left', 'right'] as const

const { turn, turnNumber } = bridge?.dialog?.params as { turn: number; turnNumber: number }
const sessionId = surroundings.value?.sessionId ?? ''
const close = (choice?: { sessionId?: string; keep: boolean }) => bridge?.dialog?.close(choice)

const attempts = computedAsync(
  async () => (await callHost('attempts.list', { sessionId })).find((group) => group.turn === turn)?.attempts ?? [],
  [],
  { onError: notifyFailure },
)
const chosen = ref<(string | undefined)[]>([])
const marksDifferences = shallowRef(false)

watch(attempts, (all) => {
  const left = Math.max(0, all.findIndex((attempt) => attempt.sessionId === sessionId) - 1)
  chosen.value = [all[left]?.sessionId, all[left + 1]?.sessionId]
})

const read = (id?: string) =>
  callHost('attempts.transcript', { sessionId: id ?? sessionId, turn }).then(
    (transcript) => ({ transcript, note: t('noTurn') }),
    (error: unknown) => ({ transcript: null, note: explainFailure(error) }),
  )
const sides = computedAsync(() => Promise.all(chosen.value.map(read)), [])
const marks = computed(() => {
  const [left = [], right = []] = sides.value.map(({ transcript }) => transcript?.parts)
  return marksDifferences.value ? markDifferences(left, right) : []
})
</script>

<template>
  <div class="compare">
    <header class="row">
      <h1 class="grow">{{ t('compareTitle', { turn: turnNumber }) }}</h1>
      <label class="row quiet"><input v-model="marksDifferences" type="checkbox" />{{ t('differences') }}</label>
      <button class="icon-button" :title="common('close')" @click="close()"><X /></button>
    </header>
    <section v-for="(side, at) in SIDES" :key="side" :aria-label="t(side)">
      <select v-model="chosen[at]" class="field" :aria-label="t(side)">
        <option v-for="(attempt, number) in attempts" :key="attempt.sessionId" :value="attempt.sessionId">
          {{ t('attempt', { number: number + 1, kind: t(attempt.kind) }) }}
        </option>
      </select>
      <AttemptTranscript v-if="sides[at]?.transcript" :transcript="sides[at].transcript" :marks="marks[at]" />
      <p v-else class="grow quiet">{{ sides[at]?.note }}</p>
      <footer v-if="chosen[at]" class="row">
        <button class="button" @click="close({ sessionId: chosen[at], keep: false })">{{ t('show') }}</button>
        <button class="button primary" :title="t('keepDetail')" @click="close({ sessionId: chosen[at], keep: true })">
          {{ t('keep') }}
        </button>
      </footer>
    </section>
  </div>
</template>

<style scoped>
.compare {
  display: grid;
  grid-template: auto minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
  height: 100%;
}
header {
  grid-column: 1 / -1;
  gap: 16px;
  padding: 12px 12px 12px 20px;
  border-bottom: 1px solid var(--line);
}
h1 {
  font-size: 16px;
}
section {
  display: flex;
  flex-direction: column;
  gap: 10px;
  min-height: 0;
  padding: 16px 20px;
}
section + section {
  border-left: 1px solid var(--line);
}
select {
  flex: none;
}
footer {
  flex-wrap: wrap;
  justify-content: end;
}
@media (width < 600px) {
  .compare {
    grid-template: auto repeat(2, minmax(0, 1fr)) / minmax(0, 1fr);
  }
  section + section {
    border-top: 1px solid var(--line);
    border-left: 0;
  }
}
</style>
