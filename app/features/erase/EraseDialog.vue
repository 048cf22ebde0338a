<script setup lang="ts">
import { useAsyncState } from '@vueuse/core'
import { computed, shallowRef, watch } from 'vue'
import { t } from '../../locales/erase.ts'
import { bridge } from '../../services/host.ts'
import { explainFailure } from '../../services/notices.ts'
import SheetLayout from '../../ui/SheetLayout.vue'
import { type Report, useErasing } from './erasing.ts'
import { abridged, type EraseParams } from './flags.ts'
import PlaceList from './PlaceList.vue'

const dialog = bridge?.dialog
const { sessionId, value: flagged, file } = dialog?.params as EraseParams
const erasing = useErasing(sessionId)
const { state: inSession } = useAsyncState(async () => (file ? erasing.secretsIn(file) : []), [])

const typed = shallowRef('')
/** The secrets inside what was typed, if that is more than a secret. */
const within = shallowRef<string[]>([])
/** The value that the report is about. */
const value = shallowRef('')
const report = shallowRef<Report & { branchId?: string }>()
const isErased = shallowRef(false)
const working = shallowRef<'searching' | 'erasing'>()
const failure = shallowRef<string>()

const candidates = computed(() => (within.value.length > 0 ? within.value : inSession.value.map(({ value }) => value)))
const erasable = computed(() => report.value?.places.filter(({ isKept }) => !isKept) ?? [])
const kept = computed(() => report.value?.places.filter(({ isKept }) => isKept) ?? [])
const isBlocked = computed(() => erasable.value.some(({ refusal }) => refusal))

async function work(what: 'searching' | 'erasing', job: () => Promise<Report>) {
  if (working.value) return
  working.value = what
  failure.value = undefined
  try {
    report.value = await job()
    isErased.value = what === 'erasing'
  } catch (error) {
    failure.value = explainFailure(error)
  }
  working.value = undefined
}

const find = (wanted: string) => work('searching', () => erasing.find((value.value = wanted.trim())))
const erase = () => work('erasing', () => erasing.erase(value.value))

async function findTyped() {
  const pasted = typed.value.trim()
  const wasAsked = within.value.length > 0
  if (!wasAsked) within.value = await erasing.secretsWithin(pasted)
  if (wasAsked || within.value.length === 0) await find(pasted)
}

watch(typed, () => (within.value = []))
if (flagged) void find(flagged)
</script>

<template>
  <SheetLayout :title="t('title')" :hint="report ? abridged(value) : t('hint')" @overflow="dialog?.grow">
    <div class="form" :aria-busy="Boolean(working)">
      <p v-if="failure" class="callout tone-bad" role="alert">{{ failure }}</p>
      <template v-if="report">
        <p v-if="isErased" class="callout" :class="erasable.length ? 'tone-bad' : 'tone-good'" role="status">
          {{
            erasable.length
              ? t('notAll', { count: erasable.length })
              : t(report.unsearched.length ? 'erasedWhereRead' : 'erased')
          }}
          {{ report.branchId ? t('branched') : '' }}
        </p>
        <p v-else-if="!erasable.length" role="status">{{ t('nowhere') }}</p>
        <p class="callout tone-warn">{{ t('revoke') }}</p>
        <PlaceList
          :title="t(isErased ? 'stillHeld' : 'toErase', { count: erasable.length })"
          :hint="isErased ? '' : t('toEraseHint')"
          :places="erasable"
        />
        <PlaceList :title="t('kept', { count: kept.length })" :hint="t('keptHint')" :places="kept" />
        <details v-if="report.unsearched.length" class="small-print">
          <summary>{{ t('unsearched', { count: report.unsearched.length }) }}</summary>
          <p v-for="path in report.unsearched" :key="path">{{ path }}</p>
        </details>
        <p class="small-print">{{ t('limits') }}</p>
      </template>
      <template v-else-if="!flagged || failure">
        <p v-if="within.length" class="callout tone-warn" role="status">{{ t('moreThanSecret') }}</p>
        <ul v-if="candidates.length" class="box" :aria-label="t(within.length ? 'inPasted' : 'inSession')">
          <li v-for="candidate in candidates" :key="candidate" class="row">
            <code class="grow one-line">{{ abridged(candidate) }}</code>
            <button class="button small" :disabled="Boolean(working)" @click="find(candidate)">
              {{ t('choose') }}
            </button>
          </li>
        </ul>
        <label>
          <span>{{ t(candidates.length && !within.length ? 'otherValue' : 'value') }}</span>
          <textarea
            v-model="typed"
            class="field"
            rows="2"
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            @keydown.enter.exact="$event.isComposing || ($event.preventDefault(), within.length || findTyped())"
          />
        </label>
      </template>
      <progress v-if="working && !report" :aria-label="t(working)" />
    </div>
    <template #actions>
      <span class="quiet grow" role="status">
        {{ working ? t(working) : erasable.length && !isErased ? t('final') : '' }}
      </span>
      <button class="button" :disabled="working === 'erasing'" @click="dialog?.close()">
        {{ t(isErased || (report && !erasable.length) ? 'close' : 'cancel') }}
      </button>
      <button
        v-if="!report"
        class="button"
        :class="{ primary: !within.length }"
        :disabled="Boolean(working) || !typed.trim()"
        @click="$event.detail < 2 && findTyped()"
      >
        {{ t(within.length ? 'findAsPasted' : 'find') }}
      </button>
      <button v-else-if="!flagged && !isErased && !erasable.length" class="button" @click="report = undefined">
        {{ t('tryAnother') }}
      </button>
      <button v-else-if="isBlocked" class="button primary" :disabled="Boolean(working)" @click="find(value)">
        {{ t('findAgain') }}
      </button>
      <!-- It appears where Find was, and the second click of a double click must not confirm. -->
      <button
        v-else-if="erasable.length"
        class="button danger"
        :disabled="Boolean(working)"
        @click="$event.detail < 2 && erase()"
      >
        {{ t('erase') }}
      </button>
    </template>
  </SheetLayout>
</template>

<style scoped>
li {
  padding: 6px 12px;
}
label {
  display: grid;
  gap: 6px;
}
textarea {
  height: auto;
  font: var(--code);
  resize: none;
}
</style>
