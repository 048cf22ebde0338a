<script setup lang="ts">
import { KeyRound } from '@lucide/vue'
import { t } from '../../locales/erase.ts'
import { canDelete } from '../../services/deleting.ts'
import { useEraseDialog } from './flags.ts'

const erase = useEraseDialog()
</script>

<template>
  <p v-if="canDelete">
    <button class="button small" @click="erase()"><KeyRound />{{ t('title') }}</button>
  </p>
</template>
