<script setup lang="ts">
import { shallowRef } from 'vue'
import type { ShownBody } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import AttachmentPart from './AttachmentPart.vue'
import TextPart from './TextPart.vue'

defineProps<{ body: ShownBody }>()

const PARTS_AT_ONCE = 12
const count = shallowRef(PARTS_AT_ONCE)
</script>

<template>
  <div class="parts">
    <template v-for="(part, at) in body.parts.slice(0, count)" :key="at">
      <TextPart v-if="'text' in part" :part="part" />
      <AttachmentPart v-else :type="part.type" :attachment="part.attachment" />
    </template>
    <button v-if="body.parts.length > count" class="button" @click="count += PARTS_AT_ONCE">
      {{ t('moreParts', { count: body.parts.length - count }) }}
    </button>
    <p v-if="!body.parts.length" class="quiet">{{ t('noText') }}</p>
  </div>
</template>

<style scoped>
.parts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 14px;
}
</style>
