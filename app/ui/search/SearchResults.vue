<script setup lang="ts">
// What a search of many logs has found. `useSessionSearch` gives its attributes.
import { computed } from 'vue'
import type { Found } from '../../../workers/engine/api/session-search.ts'
import { t } from '../../locales/search.ts'
import ConversationHits from './ConversationHits.vue'
import SearchFilters from './SearchFilters.vue'

const props = defineProps<{
  found?: Found & { text: string; projects: string[]; searched: number }
  isBusy: boolean
  /** The number of logs, and of those that are still to be read. */
  total: number
  waiting: number
  linkTo: (logId: string, card?: number) => string
  nameOf: (logId: string) => string | undefined
}>()
const emit = defineEmits<{ open: [logId: string]; more: [] }>()
const text = defineModel<string>({ required: true })

const EXAMPLES = ['"a phrase"', 'role:user', 'tool:bash', 'is:error', 'project:shop', 'after:7d', 'before:2026-09-01']

const status = computed(() => {
  const { found, isBusy, total, waiting } = props
  if (found?.badDate) return t('badDate', { date: found.badDate })
  if (waiting) return t('reading', { done: total - waiting, count: total })
  const count = found?.conversations.length ?? 0
  if (!found || (isBusy && !count)) return t('searching')
  return count ? t(found.hasMore ? 'foundMore' : 'found', { count }) : t('none')
})
const unsearched = computed(() => (props.found && !props.isBusy ? props.total - props.found.searched : 0))
</script>

<template>
  <section :aria-label="t('results')" :aria-busy="isBusy">
    <div class="bar row">
      <p class="grow small-print" aria-live="polite">
        {{ status }}
        <span v-if="unsearched > 0" class="unsearched">{{ t('unsearched', { count: unsearched }) }}</span>
      </p>
      <div class="row"><SearchFilters v-model="text" :projects="found?.projects ?? []" /></div>
    </div>
    <ul v-if="found?.conversations.length" class="box">
      <ConversationHits
        v-for="conversation in found.conversations"
        :key="conversation.logId"
        :conversation="conversation"
        :search="found.text"
        :name="nameOf(conversation.logId)"
        :link-to="linkTo"
        @open="emit('open', $event)"
      />
    </ul>
    <p v-else-if="!isBusy" class="tip box quiet">
      {{ t('tip') }}
      <span class="row"
        ><code v-for="example in EXAMPLES" :key="example">{{ example }}</code></span
      >
    </p>
    <button v-if="found?.hasMore" class="button" data-repeats @click="emit('more')">{{ t('more') }}</button>
  </section>
</template>

<style scoped>
section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
}
.bar {
  flex-wrap: wrap;
}
.bar p {
  flex-basis: 200px;
}
.unsearched {
  margin-left: 6px;
  color: var(--warn);
}
.tip {
  padding: 24px 16px;
  text-align: center;
}
.tip .row {
  flex-wrap: wrap;
  justify-content: center;
  margin-top: 8px;
}
code {
  padding: 0 6px;
  border-radius: 4px;
  background: var(--fill);
}
.button {
  justify-self: center;
}
</style>
