<script setup lang="ts">
import { computed } from 'vue'
import type { Transcript } from '../../../workers/engine/api/transcript.ts'
import { t } from '../../locales/attempts.ts'
import MarkdownText from '../../ui/MarkdownText.vue'
import OutcomeBadge from './OutcomeBadge.vue'
import type { Marked } from './word-marks.ts'

const props = defineProps<{ transcript: Transcript; marks?: Marked[] }>()

const figures = computed(() => {
  const { model, milliseconds, outputTokens } = props.transcript
  return [model, t('seconds', { seconds: (milliseconds / 1000).toFixed(1) }), t('tokens', { count: outputTokens })]
    .filter(Boolean)
    .join(' · ')
})
const parts = computed(() =>
  props.transcript.parts.map(({ type, name, text }, at) => ({
    type,
    text,
    folded: type === 'reasoning' || type === 'result' ? t(type) : name,
    runs: props.marks?.[at] ?? [{ text, differs: false }],
  })),
)
</script>

<template>
  <p class="row small-print"><OutcomeBadge :reason="transcript.reason" />{{ figures }}</p>
  <div class="transcript" tabindex="0">
    <component :is="part.folded ? 'details' : 'div'" v-for="(part, at) in parts" :key="at" :class="part.type">
      <summary v-if="part.folded">{{ part.folded }}</summary>
      <MarkdownText v-if="part.type === 'reply' && !marks" :text="part.text" />
      <p v-else class="plain">
        <component :is="run.differs ? 'mark' : 'span'" v-for="(run, place) in part.runs" :key="place">{{
          run.text
        }}</component>
      </p>
    </component>
  </div>
</template>

<style scoped>
.transcript {
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  align-content: start;
  overflow: auto;
}
.plain {
  line-height: 1.65;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
.prompt {
  justify-self: end;
  max-width: 88%;
  padding: 8px 14px;
  border-radius: 18px;
  background: var(--accent-fill);
}
.error {
  color: var(--bad);
}
details {
  color: var(--text-quiet);
  font-size: 13px;
}
.call .plain,
.result .plain {
  font: 12px/1.6 var(--mono);
}
mark {
  border-radius: 3px;
  background: color-mix(in srgb, var(--tool) 30%, transparent);
  color: inherit;
}
</style>
