<script setup lang="ts">
import { Plus, X } from '@lucide/vue'
import { useTemplateRef } from 'vue'
import type { DraftCall, DraftTurn } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/drafts.ts'
import { t as fields } from '../../locales/edits.ts'
import CallFields from '../../ui/CallFields.vue'
import CodeEditor from '../../ui/CodeEditor.vue'

const props = defineProps<{ turn: DraftTurn }>()
const emit = defineEmits<{ change: [DraftTurn] }>()

const NEW_CALL: DraftCall = { name: 'bash', arguments: '{}', result: '', isError: false }

const set = (changed: Partial<DraftTurn>) => emit('change', { ...props.turn, ...changed })
const setCall = (at: number, changed: Partial<DraftCall>) =>
  set({ calls: props.turn.calls.map((call, place) => (place === at ? { ...call, ...changed } : call)) })

const prompt = useTemplateRef<{ focus(): void }>('prompt')
defineExpose({ focus: () => prompt.value?.focus() })
</script>

<template>
  <div class="form">
    <CodeEditor
      ref="prompt"
      :label="t('prompt')"
      :model-value="turn.prompt"
      @update:model-value="set({ prompt: $event })"
    />
    <CodeEditor
      :label="t('reasoning')"
      :model-value="turn.reasoning"
      @update:model-value="set({ reasoning: $event })"
    />
    <section
      v-for="(call, at) in turn.calls"
      :key="at"
      class="call form box"
      :aria-label="t('call', { number: at + 1 })"
    >
      <div class="row">
        <h2 class="grow">{{ t('call', { number: at + 1 }) }}</h2>
        <button class="icon-button" :title="t('removeCall')" @click="set({ calls: turn.calls.toSpliced(at, 1) })">
          <X />
        </button>
      </div>
      <CallFields
        :name="call.name"
        :args="call.arguments"
        :checked="call"
        @name="setCall(at, { name: $event })"
        @args="setCall(at, { arguments: $event })"
      />
      <CodeEditor
        kind="code"
        :label="fields('result')"
        :model-value="call.result"
        @update:model-value="setCall(at, { result: $event })"
      />
      <label class="row">
        <input type="checkbox" :checked="call.isError" @change="setCall(at, { isError: !call.isError })" />
        {{ fields('isError') }}
      </label>
    </section>
    <button class="button small" @click="set({ calls: [...turn.calls, NEW_CALL] })"><Plus /> {{ t('addCall') }}</button>
    <CodeEditor :label="t('reply')" :model-value="turn.reply" @update:model-value="set({ reply: $event })" />
  </div>
</template>

<style scoped>
.call {
  gap: 10px;
  padding: 8px 14px 14px;
}
.button,
label {
  justify-self: start;
}
</style>
