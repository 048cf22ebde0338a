<script setup lang="ts">
import { FileUp } from '@lucide/vue'
import { computed, shallowRef, watchEffect } from 'vue'
import { t as searchText } from '../../locales/search.ts'
import { t } from '../../locales/sessions.ts'
import { entryOfLog } from '../../services/dsh-logs.ts'
import { explainFailure } from '../../services/notices.ts'
import { hrefOf } from '../../services/route.ts'
import { DSH_SESSIONS } from '../../services/search-sources.ts'
import { useSessionSearch } from '../../services/session-search.ts'
import ChoiceSegments from '../../ui/ChoiceSegments.vue'
import SearchResults from '../../ui/search/SearchResults.vue'
import { idOfLog, useSelection } from './selection.ts'
import SelectionBar from './SelectionBar.vue'
import SessionRow from './SessionRow.vue'
import { ENDINGS, shownEnding, stampOf, useSurvey } from './survey.ts'

const PAGE_ROWS = 100
/** The hits in the sessions' text follow these rows, and must stay in sight. */
const ROWS_ABOVE_HITS = 3
const FILTERS = ['all', 'damagedOnly', ...ENDINGS, 'archived'] as const

const { logs, verdicts, isChecking, failure } = useSurvey()
const filter = shallowRef<(typeof FILTERS)[number]>('all')
const shown = shallowRef(PAGE_ROWS)

const rows = computed(() => (logs.value ?? []).map((log) => ({ log, verdict: verdicts.get(stampOf(log)) })))
const damaged = computed(() => rows.value.filter(({ verdict }) => verdict?.health === 'damaged'))
const filtered = computed(() =>
  rows.value.filter(({ log, verdict }) =>
    [
      'all',
      verdict?.health === 'damaged' && 'damagedOnly',
      shownEnding(log, verdict),
      log.archived && 'archived',
    ].includes(filter.value),
  ),
)
const {
  text: search,
  isSearching,
  results,
} = useSessionSearch(
  DSH_SESSIONS,
  computed(() => (filter.value === 'all' ? undefined : new Set(filtered.value.map(({ log }) => entryOfLog(log).id)))),
)
watchEffect(() => (shown.value = isSearching.value ? ROWS_ABOVE_HITS : PAGE_ROWS))
const matching = computed(() => {
  const words = search.value.trim().toLowerCase()
  return filtered.value.filter(({ log, verdict }) =>
    [verdict?.title, verdict?.lastPrompt, verdict?.cwd, log.place[1]].some((text) =>
      text?.toLowerCase().includes(words),
    ),
  )
})
const selection = useSelection(logs, () => matching.value.map(({ log }) => log))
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
        <h2 class="section-title">{{ t('heading') }}</h2>
        <p class="quiet">{{ t('headingDetail') }}</p>
      </div>
      <a class="button small" :href="hrefOf({ screen: 'library' })"><FileUp />{{ t('importFile') }}</a>
    </div>
    <p v-if="failure" class="box none" role="alert">{{ explainFailure(failure) }}</p>
    <div v-else class="tools row">
      <input
        v-model="search"
        type="search"
        class="field grow"
        :placeholder="searchText('inSessions')"
        :aria-label="searchText('inSessions')"
      />
      <ChoiceSegments v-model="filter" :label="t('filter')" :choices="FILTERS" :name-of="t" />
    </div>
    <p v-if="logs" class="small-print" role="status" :aria-busy="isChecking">{{ status }}</p>
    <SelectionBar v-if="selection.isOffered && matching.length" :selection="selection" />
    <ul v-if="matching.length" class="box" :aria-label="t('heading')">
      <SessionRow
        v-for="{ log, verdict } in matching.slice(0, shown)"
        :key="log.place.join('/')"
        :log="log"
        :verdict="verdict"
        :is-selectable="selection.isOffered"
        :is-selected="selection.has(log)"
        @select="selection.toggle(log, $event)"
        @delete="selection.remove([idOfLog(log)])"
      />
    </ul>
    <p v-else-if="logs && !isSearching" class="none quiet">{{ t('none') }}</p>
    <button v-if="matching.length > shown" class="button" @click="shown += PAGE_ROWS">
      {{ t('more', { count: Math.min(PAGE_ROWS, matching.length - shown) }) }}
    </button>
    <SearchResults v-if="isSearching" v-model="search" v-bind="results" />
  </section>
</template>

<style scoped>
.tools {
  flex-wrap: wrap;
}
.segments {
  max-width: 100%;
  overflow-x: auto;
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
