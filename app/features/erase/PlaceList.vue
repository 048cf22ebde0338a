<script setup lang="ts">
import { t } from '../../locales/erase.ts'
import { inLanguage } from '../../locales/i18n.ts'
import type { Place } from './erasing.ts'

defineProps<{ title: string; hint?: string; places: Place[] }>()

const FILES_SHOWN = 8

function filesOf({ kind, files = [] }: Place) {
  const names = files.slice(0, FILES_SHOWN).join(', ') + (files.length > FILES_SHOWN ? ', …' : '')
  if (kind === 'checkpoints' && names) return t('uncovered', { names })
  return files.length > 1 ? names : ''
}
</script>

<template>
  <section v-if="places.length">
    <h2>{{ title }}</h2>
    <p v-if="hint" class="small-print">{{ hint }}</p>
    <ul class="box" :aria-label="title">
      <li v-for="(place, at) in places" :key="at">
        <span class="quiet">{{ t(place.relation ?? place.kind) }}</span>
        <div>
          <p>{{ place.name }}</p>
          <p class="small-print">{{ filesOf(place) }}</p>
          <p v-if="place.refusal" class="small-print refusal">{{ inLanguage(place.refusal) }}</p>
        </div>
        <span class="small-print">{{ t('copies', { count: place.copies }) }}</span>
      </li>
    </ul>
  </section>
</template>

<style scoped>
h2 {
  font-size: inherit;
}
ul {
  margin-top: 6px;
}
li {
  display: grid;
  grid-template-columns: minmax(0, 2fr) minmax(0, 5fr) 64px;
  gap: 12px;
  align-items: baseline;
  padding: 5px 12px;
}
li > :last-child {
  text-align: end;
}
.refusal {
  color: var(--bad);
}
</style>
