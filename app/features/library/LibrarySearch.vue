<script setup lang="ts">
import { watch } from 'vue'
import { t } from '../../locales/search.ts'
import { LIBRARY } from '../../services/search-sources.ts'
import { useSessionSearch } from '../../services/session-search.ts'
import SearchResults from '../../ui/search/SearchResults.vue'

const emit = defineEmits<{ searching: [boolean] }>()

const { text, isSearching, results } = useSessionSearch(LIBRARY)
watch(isSearching, (is) => emit('searching', is), { immediate: true })
</script>

<template>
  <input v-model="text" type="search" class="field" :placeholder="t('inLibrary')" :aria-label="t('inLibrary')" />
  <SearchResults v-if="isSearching" v-model="text" v-bind="results" class="results" />
</template>

<style scoped>
.results {
  grid-column: 1 / -1;
}
</style>
