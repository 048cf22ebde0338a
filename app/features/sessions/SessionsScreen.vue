<script setup lang="ts">
import { FileUp } from '@lucide/vue'
import { computed, shallowRef } from 'vue'
import { t } from '../../locales/sessions.ts'
import { hrefOf } from '../../services/route.ts'
import ChoiceSegments from '../../ui/ChoiceSegments.vue'
import SessionRow from './SessionRow.vue'
import { stampOf, useSurvey } from './survey.ts'

const PAGE_ROWS = 100
const FILTERS = ['all', 'damagedOnly', 'archived'] as const

const { logs, verdicts, isChecking } = useSurvey()
const search = shallowRef('')
const filter = shallowRef<(typeof FILTERS)[number]>('all')
const shown = shallowRef(PAGE_ROWS)

const rows = computed(() => (logs.value ?? []).map((log) => ({ log, verdict: verdicts.get(stampOf(log)) })))
const damaged = computed(() => rows.value.filter(({ verdict }) => verdict?.health === 'damaged'))
const matching = computed(() => {
  const words = search.value.trim().toLowerCase()
  const filtered = {
    all: rows.value,
    damagedOnly: damaged.value,
    archived: rows.value.filter(({ log }) => log.archived),
  }[filter.value]
  return filtered.filter(({ log, verdict }) =>
    [verdict?.title, verdict?.lastPrompt, verdict?.cwd, log.place[1]].some((text) =>
      text?.toLowerCase().includes(words),
    ),
  )
})
const status = computed(() => {
  const count = rows.value.length
  return isChecking.value
    ? t('checking', { done: verdicts.size, count })
    : t('tally', { count, damaged: damaged.value.length })
})
</script>

<template>
  <section class="page">
    <div class="row">
      <div class="grow">
        <h2 class="section-title">{{ t('onDisk') }}</h2>
        <p class="quiet">{{ t('onDiskDetail') }}</p>
      </div>
      <a class="button small" :href="hrefOf({ screen: 'library' })"><FileUp />{{ t('importFile') }}</a>
    </div>
    <div class="tools row">
      <input v-model="search" type="search" class="field grow" :placeholder="t('search')" :aria-label="t('search')" />
      <ChoiceSegments v-model="filter" :label="t('filter')" :choices="FILTERS" :name-of="t" />
    </div>
    <p v-if="logs" class="small-print" role="status" :aria-busy="isChecking">{{ status }}</p>
    <ul v-if="matching.length" class="box" :aria-label="t('onDisk')">
      <SessionRow
        v-for="{ log, verdict } in matching.slice(0, shown)"
        :key="log.place.join('/')"
        :log="log"
        :verdict="verdict"
      />
    </ul>
    <p v-else-if="logs" class="none quiet">{{ t('none') }}</p>
    <button v-if="matching.length > shown" class="button" @click="shown += PAGE_ROWS">
      {{ t('more', { count: Math.min(PAGE_ROWS, matching.length - shown) }) }}
    </button>
  </section>
</template>

<style scoped>
.tools {
  flex-wrap: wrap;
}
.field {
  flex-basis: 200px;
  width: auto;
}
.none {
  padding: 32px;
  text-align: center;
}
.button {
  justify-self: center;
}
</style>
