<script setup lang="ts">
// A line above the cards, while there is something to say about the list: a search, or records that are folded away.
import { computed } from 'vue'
import { t } from '../../locales/cards.ts'
import WorkProgress from '../../ui/WorkProgress.vue'
import { useCardList } from './card-list.ts'

const list = useCardList()
const matches = computed(() =>
  list.listed?.query.search && !list.searching ? t('matches', { count: list.order.length }) : '',
)
const records = computed(() => (list.searching ? 0 : (list.listed?.records ?? 0)))
</script>

<template>
  <WorkProgress v-if="list.searching" class="strip" :progress="list.searching" @cancel="list.search = ''" />
  <div class="row small-print" :class="{ strip: matches || records }">
    <p class="grow" role="status">{{ matches }}</p>
    <label v-if="records" class="row">
      <input v-model="list.showsRecords" type="checkbox" />{{ t('records', { count: records }) }}
    </label>
  </div>
</template>

<style scoped>
.strip {
  min-height: var(--small-control);
  padding: 0 10px;
  border-bottom: 1px solid var(--line-faint);
  background: var(--surface-quiet);
}
label {
  gap: 6px;
}
</style>
