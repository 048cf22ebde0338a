<script setup lang="ts">
import { useAsyncState } from '@vueuse/core'
import { t } from '../../locales/status.ts'
import { bridge, callHost } from '../../services/host.ts'
import CopyButton from '../../ui/CopyButton.vue'
import BringBack from './BringBack.vue'
import { reportOf } from './report.ts'

async function loadStatus() {
  const found = await callHost('status.get', {})
  for (const feature of found.features)
    if (!bridge?.hasComposer && ['retry', 'rollback'].includes(feature.name)) feature.off ??= 'lacking'
  return found
}

const { state: status, error } = useAsyncState(loadStatus(), undefined, { onError: () => undefined })
</script>

<template>
  <section class="page">
    <p v-if="error" role="alert">{{ (error as Error).message }}</p>
    <template v-else-if="status">
      <div class="head row">
        <div class="grow">
          <h2 class="section-title">{{ status.dshVersion ? `DSH ${status.dshVersion}` : t('unknownVersion') }}</h2>
          <p class="quiet">
            {{ t('format', { version: status.formatVersion }) }} · Message Forge {{ status.forgeVersion }} ·
            {{ status.runtime }}
          </p>
        </div>
        <CopyButton :text="reportOf(status)" :label="t('copy')" />
      </div>
      <ul class="box" :aria-label="t('features')">
        <li v-for="{ name, off, detail } in status.features" :key="name" class="row">
          <div class="grow">
            {{ t(name) }}
            <p v-if="off" class="small-print">{{ t(off, { version: status.formatVersion }) }} {{ detail }}</p>
          </div>
          <span class="badge" :class="off ? 'tone-warn' : 'tone-good'">{{ t(off ? 'off' : 'on') }}</span>
        </li>
      </ul>
      <BringBack />
    </template>
  </section>
</template>

<style scoped>
.head {
  flex-wrap: wrap;
}
.head .grow {
  flex-basis: 280px;
}
li {
  padding: 10px 14px;
  overflow-wrap: anywhere;
}
</style>
