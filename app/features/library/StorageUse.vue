<script setup lang="ts">
import { computedAsync } from '@vueuse/core'
import { formatBytes } from '../../locales/formats.ts'
import { t } from '../../locales/library.ts'
import { useLibrary } from '../../services/library.ts'

const library = useLibrary()

const storage = computedAsync(async () => {
  // Browsers tell only secure pages.
  if (!library.entries.length || !isSecureContext) return undefined
  const { usage = 0, quota = 0 } = await navigator.storage.estimate()
  const sizes = { used: formatBytes(usage), free: formatBytes(Math.max(quota - usage, 0)) }
  return { sizes, isPersistent: await navigator.storage.persisted() }
})
</script>

<template>
  <p v-if="storage" class="small-print">
    {{ t('used', storage.sizes) }} {{ storage.isPersistent ? '' : t('evictable') }}
  </p>
</template>
