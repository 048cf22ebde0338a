<script setup lang="ts">
import { useMediaQuery } from '@vueuse/core'
import { computed, shallowRef } from 'vue'
import type { Forecast, Scrub } from '../../../workers/engine/api/edits.ts'
import { t as cards } from '../../locales/cards.ts'
import { t } from '../../locales/edits.ts'
import { formatEstimate, formatNumber } from '../../locales/formats.ts'
import { refusalText } from '../../locales/refusals.ts'
import { t as common } from '../../locales/shell.ts'
import { downloadJson } from '../../services/download.ts'
import { STAGED_VERSION } from '../../services/staged-storage.ts'
import { useStaging } from '../../services/staging.ts'
import ModalDialog from '../../ui/ModalDialog.vue'
import CardDiff from './CardDiff.vue'
import UnchangedCards from './UnchangedCards.vue'

const props = defineProps<{ forecast: Forecast; note: string; canApply: boolean }>()
defineEmits<{ apply: []; close: [] }>()

const CHANGES_AT_ONCE = 20

const staging = useStaging()
const hasRoomForSides = useMediaQuery('(min-width: 640px)')
const limit = shallowRef(CHANGES_AT_ONCE)
/** A change that blocks Apply is always shown. */
const shown = computed(() =>
  props.forecast.cards.flatMap((change, at, all) =>
    at < limit.value || (change.problem && at < all.findIndex(({ problem }) => problem) + limit.value)
      ? { ...change, sameFrom: (all[at - 1]?.place ?? -1) + 1 }
      : [],
  ),
)
const left = computed(() => props.forecast.cards.length - shown.value.length)

const removeScrub = (scrub: Scrub) =>
  staging.commit({ ...staging.staged, scrubs: staging.staged.scrubs.filter((other) => other !== scrub) })

/** Without the searches, which may be secrets. */
function exportRecords() {
  const records = { format: 'message-forge/edits', version: STAGED_VERSION, edits: [...staging.staged.edits.values()] }
  downloadJson(records, 'edits.json')
}
</script>

<template>
  <ModalDialog class="review" :title="t('reviewTitle')" @close="$emit('close')">
    <div class="totals">
      <p>
        <strong>{{ t('before') }}</strong> {{ cards('tokens', { tokens: `~${formatNumber(forecast.tokensBefore)}` }) }}
      </p>
      <p>
        <strong>{{ t('after') }}</strong> {{ cards('tokens', { tokens: `~${formatNumber(forecast.tokensAfter)}` }) }}
      </p>
    </div>
    <div class="request" tabindex="0" role="group" :aria-label="t('tray')">
      <template v-for="{ key, card, place, sameFrom, state, tokens, problem } in shown" :key="key">
        <UnchangedCards :from="sameFrom" :to="place" />
        <section class="change">
          <div class="row">
            <h3>{{ card ? cards(card.kind) : t('gone') }}</h3>
            <span v-if="card" class="one-line small-print">{{
              [card.label, cards('turn', { turn: card.turn })].filter(Boolean).join(' · ')
            }}</span>
            <span v-if="card" class="badge" :class="state === 'edited' ? 'tone-warn' : 'tone-quiet'">{{
              t(state)
            }}</span>
            <span class="cost small-print">{{
              card && `${formatEstimate(card.tokens)} → ${tokens && formatEstimate(tokens)}`
            }}</span>
            <button v-if="staging.staged.edits.has(key)" class="link" @click="staging.reset(key)">
              {{ t('reset') }}
            </button>
          </div>
          <p v-if="problem" class="problem">{{ refusalText(problem) }}</p>
          <CardDiff v-if="card" :key="card.index" :card="card" :split="hasRoomForSides" />
          <pre v-else-if="staging.staged.edits.get(key)?.patch?.texts" class="code-block">{{
            staging.staged.edits.get(key)?.patch?.texts?.join('\n\n')
          }}</pre>
        </section>
      </template>
      <button v-if="left" class="button small" @click="limit += CHANGES_AT_ONCE">
        {{ t('moreChanges', { count: left }) }}
      </button>
      <UnchangedCards v-else :from="(forecast.cards.at(-1)?.place ?? -1) + 1" :to="forecast.contextCards" />
      <div v-for="(scrub, at) in staging.staged.scrubs" :key="at" class="row">
        <p class="grow small-print">{{ t('scrub', { find: scrub.find, replacement: scrub.replacement }) }}</p>
        <button class="link" @click="removeScrub(scrub)">{{ t('remove') }}</button>
      </div>
    </div>
    <template #actions>
      <p class="note small-print">{{ note }}</p>
      <button class="button" @click="exportRecords">{{ t('exportJson') }}</button>
      <button class="button" @click="$emit('close')">{{ common('close') }}</button>
      <button class="button primary" :disabled="!canApply" @click="$emit('apply')">{{ t('apply') }}</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
dialog.review[open] {
  display: flex;
  flex-direction: column;
  width: min(1000px, 100vw - 16px);
  max-width: none;
}
.review :deep(.actions) {
  flex-wrap: wrap;
  margin-top: 14px;
}
.totals {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 12px;
  padding-bottom: 8px;
  border-bottom: 1px solid var(--line);
  color: var(--text-quiet);
}
strong {
  margin-right: 4px;
  color: var(--text);
}
.request,
.change {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
}
.request {
  gap: 14px;
  padding: 14px 0;
  overflow-y: auto;
  border-bottom: 1px solid var(--line);
  outline-offset: -2px;
}
h3,
.link {
  flex: none;
}
.link {
  font-size: 13px;
}
.cost {
  margin-left: auto;
  white-space: nowrap;
}
.problem {
  color: var(--bad);
}
.note {
  flex: 1 1 260px;
}
@media (width < 640px) {
  dialog.review[open] {
    padding: 16px;
  }
}
</style>
