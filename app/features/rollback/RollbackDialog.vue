<script setup lang="ts">
import type { Intent } from '../../../plugin-host/protocol/rollback.ts'
import { bridge } from '../../services/host.ts'
import RollbackPreview from './RollbackPreview.vue'

const dialog = bridge?.dialog
const intent = dialog?.params as Intent
</script>

<template>
  <RollbackPreview :intent="intent" @close="dialog?.close($event)" />
</template>
