<script setup lang="ts">
import { computedAsync } from '@vueuse/core'
import { computed, shallowRef } from 'vue'
import { parseArguments } from '../../../workers/engine/api/call-view.ts'
import type { Patch } from '../../../workers/engine/api/edits.ts'
import type { CardKind } from '../../../workers/engine/api/types.ts'
import type { ShownBody } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import AttachmentPart from './AttachmentPart.vue'
import CallView from './CallView.vue'
import { useCardList } from './card-list.ts'
import ClippedNote from './ClippedNote.vue'
import TextPart from './TextPart.vue'
import ToolDefinitions from './ToolDefinitions.vue'

type Part = ShownBody['parts'][number]

const props = defineProps<{ body: ShownBody; kind: CardKind; label: string; isError?: boolean; patch?: Patch }>()

const PARTS_AT_ONCE = 12

const list = useCardList()
const count = shallowRef(list.marking ? Infinity : PARTS_AT_ONCE)

/** Of a text that is too long to show, the stretch around what the search found. */
async function aroundMatch(part: Part, pattern: RegExp): Promise<Part> {
  if (!('text' in part) || !part.whole || part.text.search(pattern) >= 0) return part
  const whole = await part.whole.text()
  const start = Math.max(whole.search(pattern) - part.text.length / 2, 0)
  return { ...part, text: whole.slice(start, start + part.text.length).toWellFormed() }
}
const searched = computedAsync(() => {
  const pattern = list.marking
  return pattern && Promise.all(props.body.parts.map((part) => aroundMatch(part, pattern)))
})

/** The card as it will be once its staged edit is applied. */
const parts = computed((): Part[] => {
  const { texts, arguments: args, dropped } = props.patch ?? {}
  const type = props.kind === 'tool' ? 'output' : props.kind === 'reasoning' ? 'reasoning' : 'text'
  const kept = (searched.value ?? props.body.parts).flatMap((part) => {
    if ('attachment' in part) return dropped?.includes(part.attachment.attachmentId) ? [] : part
    if (part.type === 'arguments' && args !== undefined) return { type: part.type, text: args }
    return texts && part.type === type ? [] : part
  })
  return [...kept, ...(texts ?? []).map((text) => ({ type, text }) as const)]
})
const textsOf = (type: Part['type']) =>
  parts.value.flatMap((part) => (part.type === type && 'text' in part ? part.text : []))
const clipped = computed(() => parts.value.flatMap((part) => ('text' in part && part.whole) || []))

const call = computed(() => {
  if (props.kind !== 'tool') return undefined
  const { name = props.label, isError = props.isError } = props.patch ?? {}
  const output = textsOf('output').join('\n\n')
  return { name, arguments: parseArguments(textsOf('arguments').join('')), output, isError }
})
/** The rest of a request is settings, which are under Raw. */
const tools = computed(() => {
  const request = props.kind === 'request' && (parseArguments(textsOf('json').join('')) as { tools?: unknown })
  return request && Array.isArray(request.tools) ? request.tools.map((tool) => ({ ...(tool as object) })) : undefined
})
const others = computed(() => {
  const drawn = call.value ? ['arguments', 'output'] : tools.value ? ['json'] : []
  return parts.value.filter(({ type }) => !drawn.includes(type))
})
</script>

<template>
  <div class="parts">
    <ClippedNote v-for="(whole, at) in clipped" :key="at" :whole="whole" file-name="card.txt" />
    <CallView v-if="call" :call="call" />
    <template v-for="(part, at) in others.slice(0, count)" :key="`part ${at}`">
      <TextPart v-if="'text' in part" :part="part" :kind="kind" />
      <AttachmentPart v-else :type="part.type" :attachment="part.attachment" />
    </template>
    <button v-if="others.length > count" class="button" data-repeats @click="count += PARTS_AT_ONCE">
      {{ t('moreParts', { count: others.length - count }) }}
    </button>
    <ToolDefinitions v-if="tools" :tools="tools" />
    <p v-if="!parts.length" class="quiet">{{ t('noText') }}</p>
  </div>
</template>

<style scoped>
.parts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
}
</style>
