<script setup lang="ts">
import { shallowRef } from 'vue'
import { t } from '../../locales/status.ts'
import { callHost } from '../../services/host.ts'
import { notifyFailure } from '../../services/notices.ts'

const count = shallowRef<number>()
const bringBack = () => callHost('attempts.bringAllBack', {}).then((brought) => (count.value = brought), notifyFailure)
</script>

<template>
  <section class="box row">
    <div class="grow">
      <h3>{{ t('beforeUninstalling') }}</h3>
      <p class="small-print" role="status">
        {{ count === undefined ? t('bringBackHint') : t('broughtBack', { count }) }}
      </p>
    </div>
    <button class="button small" @click="bringBack">{{ t('bringBack') }}</button>
  </section>
</template>

<style scoped>
section {
  flex-wrap: wrap;
  padding: 10px 14px;
}
.grow {
  flex-basis: 280px;
}
</style>
