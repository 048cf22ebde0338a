<script setup lang="ts">
import { KeyRound } from '@lucide/vue'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/erase.ts'
import { useSecretsOf } from './flags.ts'

const props = defineProps<{ card: Card }>()
const secrets = useSecretsOf(() => props.card)
</script>

<template>
  <span v-if="secrets.length" class="badge tone-warn"><KeyRound />{{ t('flag', { count: secrets.length }) }}</span>
</template>
