<script setup lang="ts">
import { X } from '@lucide/vue'
import { onMounted, useTemplateRef } from 'vue'
import type { TurnRange } from '../../../plugin-host/protocol/changes.ts'
import { t } from '../../locales/changes.ts'
import { t as common } from '../../locales/shell.ts'
import { bridge } from '../../services/host.ts'
import ChangesView from './ChangesView.vue'
import { openOver } from './review.ts'

const { path, ...start } = bridge?.dialog?.params as TurnRange & { path?: string }

const heading = useTemplateRef<HTMLElement>('heading')
onMounted(() => heading.value?.focus())

const showCard = (seq: number) => openOver(undefined, { seq: String(seq) })
</script>

<template>
  <ChangesView :start="start" :wanted-path="path" @card="showCard">
    <template #title>
      <h1 ref="heading" class="section-title" tabindex="-1">{{ t('title') }}</h1>
    </template>
    <template #close>
      <button class="icon-button" :title="common('close')" @click="bridge?.dialog?.close()"><X /></button>
    </template>
  </ChangesView>
</template>

<style scoped>
h1 {
  margin-right: 8px;
  outline: none;
}
</style>
