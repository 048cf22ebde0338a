<script setup lang="ts">
import type { Finding } from '../../../workers/engine/api/types.ts'
import { formatNumber } from '../../locales/formats.ts'
import { t } from '../../locales/repair.ts'
import { hrefOf, route } from '../../services/route.ts'

defineProps<{ finding: Finding }>()
</script>

<template>
  <p class="row small-print">
    <span v-if="finding.line !== undefined">{{ t('line', { line: formatNumber(finding.line) }) }}</span>
    <span>{{ t('byte', { byte: formatNumber(finding.byte) }) }}</span>
    <a v-if="finding.card !== undefined" class="link" :href="hrefOf({ log: route.log, card: String(finding.card) })">
      {{ t('showCard') }}
    </a>
  </p>
  <details v-if="finding.removed" class="small-print">
    <summary>{{ t('removed') }}</summary>
    <pre class="code-block">{{ finding.removed }}</pre>
  </details>
</template>

<style scoped>
.row {
  gap: 12px;
}
summary {
  padding: 3px 0;
}
</style>
