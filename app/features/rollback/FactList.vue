<script setup lang="ts" generic="Item">
import { shallowRef } from 'vue'
import type { Capped } from '../../../plugin-host/checkpoints/types.ts'
import { t } from '../../locales/rollback.ts'

defineProps<{ title: string; hint?: string; list?: Capped<Item> }>()

const AT_FIRST = 5
const isWhole = shallowRef(false)
</script>

<template>
  <section v-if="list?.total">
    <h2>
      {{ title }} <span class="small-print">{{ list.total }}</span>
    </h2>
    <p v-if="hint" class="small-print">{{ hint }}</p>
    <ul :aria-label="title">
      <li v-for="(item, at) in isWhole ? list.items : list.items.slice(0, AT_FIRST)" :key="at">
        <slot :item="item" />
      </li>
    </ul>
    <button v-if="!isWhole && list.total > AT_FIRST" class="link" @click="isWhole = true">
      {{ t('showMore', { count: list.total - AT_FIRST }) }}
    </button>
    <p v-else-if="list.total > list.items.length" class="small-print">
      {{ t('andMore', { count: list.total - list.items.length }) }}
    </p>
  </section>
</template>

<style scoped>
h2 span {
  margin-left: 2px;
  font-weight: 400;
}
ul {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  margin-top: 8px;
  padding: 0;
  font-size: 13px;
  list-style: none;
}
.link {
  margin-top: 6px;
  font-size: 13px;
}
</style>
