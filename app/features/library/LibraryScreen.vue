<script setup lang="ts">
import { FileCheck, Laptop, Scale } from '@lucide/vue'
import { computed, defineAsyncComponent, shallowRef } from 'vue'
import { t } from '../../locales/library.ts'
import { useLibrary } from '../../services/library.ts'
import DropZone from './DropZone.vue'
import LogRow from './LogRow.vue'
import StorageUse from './StorageUse.vue'

const PROMISES = [
  { name: 'private', icon: Laptop },
  { name: 'original', icon: FileCheck },
  { name: 'honest', icon: Scale },
] as const

// An empty library, which is the first screen of a new user, does without it.
const LibrarySearch = defineAsyncComponent(() => import('./LibrarySearch.vue'))

const library = useLibrary()
const isSearching = shallowRef(false)
const isEmpty = computed(() => library.isLoaded && !library.entries.length)
/** Each log is followed by its subagents. */
const rows = computed(() => {
  const byParent = Map.groupBy(library.entries, ({ parentId }) => parentId && library.find(parentId)?.id)
  return (byParent.get(undefined) ?? []).flatMap((main) => [main, ...(byParent.get(main.id) ?? [])])
})
</script>

<template>
  <div class="library page" :class="{ waiting: !library.isLoaded }">
    <div v-if="isEmpty" class="welcome">
      <h2>{{ t('headline') }}</h2>
      <p class="quiet">{{ t('pitch') }}</p>
    </div>
    <DropZone :roomy="isEmpty" />
    <ul v-if="isEmpty" class="promises">
      <li v-for="{ name, icon } in PROMISES" :key="name">
        <h3 class="row"><component :is="icon" />{{ t(name) }}</h3>
        <p class="quiet">{{ t(`${name}Detail`) }}</p>
      </li>
    </ul>
    <section v-else-if="rows.length">
      <div class="heading">
        <h2 class="section-title">{{ t('library') }}</h2>
        <LibrarySearch @searching="isSearching = $event" />
      </div>
      <ul v-show="!isSearching" class="logs box" :aria-label="t('library')">
        <LogRow v-for="entry in rows" :key="entry.id" :entry="entry" />
      </ul>
      <StorageUse />
    </section>
  </div>
</template>

<style scoped>
.library {
  gap: 32px;
}
.waiting {
  visibility: hidden;
}
.welcome {
  padding-top: 6vh;
  text-align: center;
  text-wrap: balance;
  word-break: keep-all;
}
.welcome h2 {
  margin-bottom: 8px;
  font-size: clamp(24px, 5vw, 34px);
  letter-spacing: -0.02em;
}
.welcome p {
  max-width: 560px;
  margin: auto;
  font-size: 16px;
}
.promises {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(220px, 1fr));
  gap: 20px 28px;
  padding: 0 8px;
  list-style: none;
}
.promises .lucide {
  color: var(--accent);
}
.promises p {
  padding: 2px 0 0 24px;
  font-size: 13px;
}
.heading {
  display: grid;
  grid-template-columns: auto minmax(0, 360px);
  gap: 10px 16px;
  align-items: center;
  justify-content: space-between;
  min-height: 34px;
  margin-bottom: 10px;
}
.logs {
  margin-bottom: 12px;
}
</style>
