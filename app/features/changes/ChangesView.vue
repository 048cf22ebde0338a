<script setup lang="ts">
import { Download, Undo2 } from '@lucide/vue'
import { computed, watch } from 'vue'
import type { TurnRange } from '../../../plugin-host/protocol/changes.ts'
import { t } from '../../locales/changes.ts'
import { t as ofRollback } from '../../locales/rollback.ts'
import ChangedFiles from './ChangedFiles.vue'
import LineCounts from './LineCounts.vue'
import RangeChoice from './RangeChoice.vue'
import { useReview } from './review.ts'

const props = defineProps<{ start: TurnRange; wantedPath?: string }>()
const emit = defineEmits<{ card: [seq: number]; range: [range: TurnRange] }>()

const state = useReview(props.start)
watch(
  () => state.range,
  (range) => emit('range', range),
)
const choose = (first?: number, last?: number) => (state.range = { sessionId: props.start.sessionId, first, last })

const total = (side: 'added' | 'removed') => state.files.reduce((sum, file) => sum + file[side], 0)
const isOneTurn = computed(() => state.range.first !== undefined && state.range.first === state.range.last)
const tickAll = (isOn: boolean) => state.files.forEach((file) => state.tick(file, isOn))
</script>

<template>
  <div class="changes">
    <header class="row">
      <div class="row grow choice">
        <slot name="title" />
        <RangeChoice :state="state" @choose="choose" />
        <template v-if="state.files.length">
          <span class="grow" />
          <button class="button small" :aria-disabled="Boolean(state.absence)" @click="state.absence || state.revert()">
            <Undo2 />{{ t(state.absence ?? (isOneTurn ? 'revertTurn' : 'revertTurns')) }}
          </button>
          <button class="button small" :disabled="!state.ticked.length" @click="state.downloadPatch()">
            <Download />{{ t('download') }}
          </button>
        </template>
      </div>
      <slot name="close" />
    </header>

    <div class="body">
      <p v-if="state.failure" class="callout tone-bad" role="alert">{{ state.failure }}</p>
      <p v-else-if="!state.changes" class="quiet" role="status">{{ t('reading') }}</p>
      <template v-else>
        <p v-if="state.changes.unrecorded.length" class="callout tone-warn">
          {{
            t('unrecorded', { numbers: state.changes.unrecorded.join(', '), count: state.changes.unrecorded.length })
          }}
        </p>
        <section v-if="state.files.length">
          <div class="row">
            <h2>{{ t('files', { count: state.files.length }) }}</h2>
            <LineCounts class="grow" :added="total('added')" :removed="total('removed')" />
            <button v-if="state.files.length > 1" class="link" @click="tickAll(!state.ticked.length)">
              {{ t(state.ticked.length ? 'untickAll' : 'tickAll') }}
            </button>
          </div>
          <ChangedFiles :state="state" :files="state.files" :wanted-path="wantedPath" @card="emit('card', $event)" />
        </section>
        <p v-else class="quiet">{{ t('none') }}</p>
        <section v-if="state.changes.others.length" :aria-label="t('others')">
          <h2>{{ t('others') }}</h2>
          <p class="small-print">{{ t('othersHint') }}</p>
          <ChangedFiles :state="state" :files="state.changes.others" by-others />
        </section>
        <section v-if="state.changes.notCovered.total">
          <h2>{{ t('notCovered') }}</h2>
          <p class="small-print">{{ t('notCoveredHint') }}</p>
          <p v-for="{ path, reason } in state.changes.notCovered.items" :key="path">
            <code>{{ path }}</code> <span class="small-print">{{ ofRollback(reason) }}</span>
          </p>
        </section>
      </template>
    </div>
  </div>
</template>

<style scoped>
.changes {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  height: 100%;
}
header {
  align-items: start;
  padding: 10px 16px;
  border-bottom: 1px solid var(--line);
}
.choice {
  flex-wrap: wrap;
}
.body {
  position: relative;
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 24px;
  align-content: start;
  padding: 0 16px;
  overflow: auto;
  overflow-wrap: anywhere;
}
/* With padding, the head of a file would stick below the top. */
.body > :first-child {
  margin-top: 14px;
}
.body > :last-child {
  margin-bottom: 32px;
}
.link {
  margin-left: auto;
}
[aria-disabled='true'] {
  opacity: 0.5;
  cursor: default;
}
</style>
