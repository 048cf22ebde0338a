<script setup lang="ts">
import { computed } from 'vue'
import type { Capped, KeptChange } from '../../../plugin-host/checkpoints/types.ts'
import type { Preview } from '../../../plugin-host/protocol/rollback.ts'
import { t } from '../../locales/rollback.ts'
import FactList from './FactList.vue'

const props = defineProps<{ preview: Preview; withChat: boolean; isRevert: boolean; kept: Capped<KeptChange> }>()

const DIRECTIONS = ['returning', 'leaving'] as const

const stopping = computed(() => {
  const items = props.preview.chat?.stopping ?? []
  return { items, total: items.length }
})

const authorOf = ({ sessionIds }: KeptChange) =>
  sessionIds.length > 0
    ? t('byAgent', { titles: [...new Set(sessionIds.map((id) => props.preview.titles[id] ?? id))].join(', ') })
    : t('byYou')
</script>

<template>
  <div class="facts">
    <template v-if="withChat">
      <p v-if="preview.chat?.effect">{{ t(`${preview.chat.effect}Effect`) }}</p>
      <FactList v-slot="{ item }" :title="t('stopping')" :hint="t('stoppingHint')" :list="stopping">
        <p class="path">
          <span class="label">{{ item.label }}</span>
          <span class="small-print">{{ t(`${item.kind}Activity`) }}</span>
        </p>
      </FactList>
      <FactList v-for="way in DIRECTIONS" :key="way" v-slot="{ item }" :title="t(way)" :list="preview.chat?.[way]">
        <p class="said" :class="item.role">
          <b>{{ t(item.role) }}</b>
          {{ item.images ? t('images', { count: item.images }) : '' }} {{ item.text }}
        </p>
      </FactList>
    </template>
    <section v-else-if="preview.chat || isRevert">
      <h2>{{ t('chatStays') }}</h2>
      <p class="small-print">{{ t(isRevert ? 'modelIsToldOfRevert' : 'modelIsTold') }}</p>
    </section>
    <FactList v-slot="{ item }" :title="t('calls')" :hint="t('callsHint')" :list="preview.calls">
      <pre v-if="item.kind === 'shell'" class="code-block" tabindex="0">{{ item.text }}</pre>
      <p v-else>{{ t('subagentCall', { text: item.text }) }}</p>
    </FactList>
    <FactList v-slot="{ item }" :title="t('kept')" :hint="t('keptHint')" :list="kept">
      <p class="path">
        <code>{{ item.path }}</code>
        <span class="small-print">{{ authorOf(item) }}</span>
      </p>
    </FactList>
    <FactList v-slot="{ item }" :title="t('notCovered')" :hint="t('notCoveredHint')" :list="preview.plan?.notCovered">
      <p class="path">
        <code>{{ item.path }}</code>
        <span v-if="item.changed" class="badge tone-warn">{{ t(item.isGone ? 'deletedForGood' : 'changed') }}</span>
        <span class="small-print">{{ t(item.reason) }}</span>
      </p>
    </FactList>
  </div>
</template>

<style scoped>
.facts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 22px;
}
.said {
  display: -webkit-box;
  padding-left: 10px;
  overflow: hidden;
  border-left: 3px solid var(--assistant);
  color: var(--text-quiet);
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}
.user {
  border-color: var(--user);
}
b {
  margin-right: 2px;
  color: var(--text);
  font-weight: 500;
}
pre {
  max-height: 88px;
  padding: 5px 10px;
  overflow: auto;
  font-size: 12px;
}
.path {
  display: flex;
  flex-wrap: wrap;
  gap: 0 8px;
  align-items: baseline;
}
.path :is(code, .label) {
  overflow-wrap: anywhere;
  margin-right: auto;
}
</style>
