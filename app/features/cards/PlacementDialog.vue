<script setup lang="ts">
import type { WrittenLog } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/repair.ts'
import { t as common } from '../../locales/shell.ts'
import ModalDialog from '../../ui/ModalDialog.vue'
import PlacementSteps from '../../ui/PlacementSteps.vue'

defineProps<{ path: WrittenLog['path'] }>()
defineEmits<{ close: [] }>()
</script>

<template>
  <ModalDialog :title="t('placeTitle')" @close="$emit('close')">
    <PlacementSteps :path="path" />
    <template #actions>
      <button class="button" autofocus @click="$emit('close')">{{ common('close') }}</button>
    </template>
  </ModalDialog>
</template>
