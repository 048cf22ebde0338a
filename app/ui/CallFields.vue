<script setup lang="ts">
import { computed } from 'vue'
import { callProblem, type Patch } from '../../workers/engine/api/edits.ts'
import { t } from '../locales/edits.ts'
import { refusalText } from '../locales/refusals.ts'
import CodeEditor from './CodeEditor.vue'

/** Only the fields in `checked` are checked, because a log may hold what could not be typed. */
const props = defineProps<{ name: string; args: string; checked: Pick<Patch, 'name' | 'arguments'> }>()
defineEmits<{ name: [string]; args: [string] }>()

function problemOf(field: 'name' | 'arguments') {
  const problem = callProblem({ [field]: props.checked[field] })
  return problem && refusalText(problem)
}
const nameProblem = computed(() => problemOf('name'))
const argsProblem = computed(() => problemOf('arguments'))
</script>

<template>
  <div>
    <label class="small-print">
      {{ t('name') }}
      <input
        class="field"
        spellcheck="false"
        :value="name"
        :aria-invalid="Boolean(nameProblem)"
        @input="$emit('name', ($event.target as HTMLInputElement).value)"
      />
    </label>
    <p v-if="nameProblem" class="small-print">{{ nameProblem }}</p>
  </div>
  <CodeEditor
    kind="json"
    :label="t('arguments')"
    :model-value="args"
    :problem="argsProblem"
    @update:model-value="$emit('args', $event)"
  />
</template>

<style scoped>
.field {
  margin-top: 4px;
  color: var(--text);
  font: var(--code);
}
p {
  margin-top: 4px;
  color: var(--bad);
}
</style>
