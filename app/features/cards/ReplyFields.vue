<script setup lang="ts">
import { type CardContent, type Patch, USAGE_COUNTS } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/edits.ts'

const props = defineProps<{ content: CardContent }>()
const emit = defineEmits<{ change: [Patch] }>()

const valueOf = ({ target }: Event) => (target as HTMLInputElement).value

function setCount(name: string, typed: string) {
  const { totalTokens, [name]: old, ...others } = props.content.usage ?? {}
  const usage = { inputTokens: 0, outputTokens: 0, ...others }
  emit('change', { usage: typed ? { ...usage, [name]: Number(typed) } : usage })
}
</script>

<template>
  <div class="pair">
    <label v-for="name in ['provider', 'model'] as const" :key="name" class="small-print">
      {{ t(name) }}
      <input
        class="field"
        spellcheck="false"
        :value="content[name]"
        @input="emit('change', { [name]: valueOf($event) })"
      />
    </label>
  </div>
  <div class="pair" role="group" :aria-label="t('usage')">
    <label v-for="name in USAGE_COUNTS" :key="name" class="small-print">
      {{ t(name) }}
      <input
        class="field"
        type="number"
        min="0"
        :value="content.usage?.[name]"
        @change="setCount(name, valueOf($event))"
      />
    </label>
  </div>
</template>

<style scoped>
.pair {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: 8px;
}
.field {
  margin-top: 4px;
  color: var(--text);
  font-size: 13px;
}
</style>
