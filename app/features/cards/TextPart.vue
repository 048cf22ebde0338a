<script setup lang="ts">
import { computed } from 'vue'
import type { TextPart } from '../../../workers/log.worker.ts'
import { t } from '../../locales/cards.ts'
import CopyButton from '../../ui/CopyButton.vue'
import MarkdownText from '../../ui/MarkdownText.vue'
import LongText from './LongText.vue'

const props = defineProps<{ part: TextPart }>()

/** Longer text goes to a view that lays out only the lines on screen. */
const LAID_OUT_CHARACTERS = 16_000

const isProse = computed(() => ['text', 'reasoning', 'system'].includes(props.part.type))
const isJson = computed(() => ['arguments', 'json'].includes(props.part.type))

/** Arguments by name, so that a command or a file's content reads without JSON's escapes. */
const fields = computed(() => {
  if (props.part.type !== 'arguments') return []
  try {
    const parsed: unknown = JSON.parse(props.part.text)
    if (typeof parsed !== 'object' || !parsed) return []
    return Object.entries(parsed).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    ])
  } catch {
    return []
  }
})
</script>

<template>
  <section>
    <div class="row">
      <h3 class="grow small-print">{{ t(part.type) }}</h3>
      <CopyButton v-if="!part.whole" :text="part.text" />
    </div>
    <LongText v-if="part.text.length > LAID_OUT_CHARACTERS" :shown="part" :label="t(part.type)" :is-json="isJson" />
    <MarkdownText v-else-if="isProse" :text="part.text" />
    <dl v-else-if="fields.length" class="code-block">
      <template v-for="[name, value] in fields" :key="name">
        <dt class="small-print">{{ name }}</dt>
        <dd>
          <code>{{ value }}</code>
        </dd>
      </template>
    </dl>
    <pre v-else class="code-block">{{ part.text }}</pre>
  </section>
</template>

<style scoped>
.row {
  height: 24px;
  margin-bottom: 4px;
}
dd + dt {
  margin-top: 8px;
}
</style>
