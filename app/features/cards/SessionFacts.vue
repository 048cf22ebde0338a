<script setup lang="ts">
// The side panel while no card is open.
import { Keyboard, X } from '@lucide/vue'
import { computed, useTemplateRef } from 'vue'
import type { LogSummary } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { formatBytes, formatNumber, formatTime } from '../../locales/formats.ts'
import { t as common } from '../../locales/shell.ts'
import FeatureSlot from '../../ui/FeatureSlot.vue'
import { useFocusPlace } from './card-focus.ts'
import TokenBar from './TokenBar.vue'

const props = defineProps<{ summary: LogSummary; isSheet: boolean }>()
defineEmits<{ help: []; close: [] }>()

const facts = computed(() => {
  const { header, model, lastTime, cards, events, fileBytes, decodedBytes } = props.summary
  return [
    [t('cwd'), header.cwd],
    [t('model'), model],
    [t('created'), formatTime(header.createdAt)],
    [t('lastEvent'), formatTime(lastTime)],
    [t('contents'), t('counts', { cards: formatNumber(cards), events: formatNumber(events) })],
    [
      t('file'),
      t('sizes', { version: header.version, file: formatBytes(fileBytes), decoded: formatBytes(decodedBytes) }),
    ],
    [t('id'), header.id],
    [t('parent'), header.parentSession],
  ].filter(([, value]) => value)
})

const panel = useTemplateRef<HTMLElement>('panel')
useFocusPlace('inspector', () => (props.isSheet ? panel.value : undefined))
</script>

<template>
  <div ref="panel" class="facts" tabindex="0">
    <button v-if="isSheet" class="icon-button" :title="common('close')" @click="$emit('close')"><X /></button>
    <TokenBar :summary="summary" />
    <FeatureSlot place="overview" />
    <dl>
      <template v-for="[name, value] in facts" :key="name">
        <dt class="quiet">{{ name }}</dt>
        <dd>{{ value }}</dd>
      </template>
    </dl>
    <button class="keys row quiet" @click="$emit('help')"><Keyboard />{{ t('keys') }}</button>
  </div>
</template>

<style scoped>
.facts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
  padding: 10px 12px;
  overflow-y: auto;
  outline-offset: -2px;
  font-size: 12px;
}
.icon-button {
  justify-self: end;
  margin-bottom: -12px;
}
dl {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 5px 12px;
  padding-top: 12px;
  border-top: 1px solid var(--line);
  overflow-wrap: anywhere;
}
.keys {
  justify-self: start;
}
.keys:hover {
  color: var(--text);
}
</style>
