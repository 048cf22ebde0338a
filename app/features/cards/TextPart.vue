<script setup lang="ts">
import { computed } from 'vue'
import type { CardKind } from '../../../workers/engine/api/types.ts'
import type { TextPart } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import CopyButton from '../../ui/CopyButton.vue'
import MarkdownText from '../../ui/MarkdownText.vue'

const props = defineProps<{ part: TextPart; kind: CardKind }>()

const FORMATTED_CHARACTERS = 16_000
/** Only a model writes Markdown. In a prompt, `__init__.py` and `2*3*4` mean what was typed. */
const BY_THE_MODEL: CardKind[] = ['assistant', 'reasoning', 'compaction']

const isProse = computed(() => ['text', 'reasoning', 'system'].includes(props.part.type))
const isMarkdown = computed(() => BY_THE_MODEL.includes(props.kind) && props.part.text.length <= FORMATTED_CHARACTERS)
</script>

<template>
  <section>
    <div class="row">
      <h3 class="grow small-print">{{ t(part.type) }}</h3>
      <CopyButton v-if="!part.whole" :text="part.text" />
    </div>
    <pre v-if="!isProse" class="code-block said">{{ part.text }}</pre>
    <MarkdownText v-else-if="isMarkdown" class="said" :text="part.text" />
    <p v-else class="said">{{ part.text }}</p>
  </section>
</template>

<style scoped>
p {
  line-height: 1.6;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
</style>
