<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import type { Patch } from '../../../workers/engine/api/edits.ts'
import type { CardKind } from '../../../workers/engine/api/types.ts'
import type { ShownBody } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import AttachmentPart from './AttachmentPart.vue'
import TextPart from './TextPart.vue'

const props = defineProps<{ body: ShownBody; kind: CardKind; patch?: Patch }>()

const PARTS_AT_ONCE = 12
const count = shallowRef(PARTS_AT_ONCE)

/** The card as it will be once its staged edit is applied. */
const parts = computed((): ShownBody['parts'] => {
  const { texts, arguments: args, dropped } = props.patch ?? {}
  const type = props.kind === 'tool' ? 'output' : props.kind === 'reasoning' ? 'reasoning' : 'text'
  const kept = props.body.parts.flatMap((part) => {
    if ('attachment' in part) return dropped?.includes(part.attachment.attachmentId) ? [] : part
    if (part.type === 'arguments' && args !== undefined) return { type: part.type, text: args }
    return texts && part.type === type ? [] : part
  })
  return [...kept, ...(texts ?? []).map((text) => ({ type, text }) as const)]
})
</script>

<template>
  <div class="parts">
    <template v-for="(part, at) in parts.slice(0, count)" :key="at">
      <TextPart v-if="'text' in part" :part="part" />
      <AttachmentPart v-else :type="part.type" :attachment="part.attachment" />
    </template>
    <button v-if="parts.length > count" class="button" @click="count += PARTS_AT_ONCE">
      {{ t('moreParts', { count: parts.length - count }) }}
    </button>
    <p v-if="!parts.length" class="quiet">{{ t('noText') }}</p>
  </div>
</template>

<style scoped>
.parts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 14px;
}
</style>
