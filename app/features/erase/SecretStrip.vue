<script setup lang="ts">
import { KeyRound } from '@lucide/vue'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/erase.ts'
import { canDelete } from '../../services/deleting.ts'
import { abridged, useEraseDialog, useSecretsOf } from './flags.ts'

const props = defineProps<{ card: Card }>()
const secrets = useSecretsOf(() => props.card)
const erase = useEraseDialog()
</script>

<template>
  <ul v-if="secrets.length" class="callout tone-warn" :aria-label="t('onCard')">
    <li v-for="{ value } in secrets" :key="value" class="row">
      <KeyRound />
      <span class="grow one-line"
        >{{ t('looksSecret') }} <code>{{ abridged(value) }}</code></span
      >
      <button v-if="canDelete" class="button small" @click="erase(value)">{{ t('remove') }}</button>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
  max-height: 112px;
  overflow: auto;
  border-radius: 0;
}
</style>
