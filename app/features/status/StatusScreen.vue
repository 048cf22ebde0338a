<script setup lang="ts">
import { Check, Copy } from '@lucide/vue'
import { useAsyncState, useClipboard } from '@vueuse/core'
import { t } from '../../locales/status.ts'
import { callHost } from '../../services/host.ts'
import { reportOf } from './report.ts'

const { state: status, error } = useAsyncState(callHost('status.get', {}), undefined, { onError: () => undefined })
const { copy, copied } = useClipboard({ legacy: true })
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
        <button class="button" @click="copy(reportOf(status))">
          <component :is="copied ? Check : Copy" />{{ t(copied ? 'copied' : 'copy') }}
        </button>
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
li + li {
  border-top: 1px solid var(--line);
}
</style>
