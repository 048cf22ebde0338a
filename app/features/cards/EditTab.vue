<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import { type Patch, patched } from '../../../workers/engine/api/edits.ts'
import type { Card } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/edits.ts'
import { useApply } from '../../services/apply.ts'
import { useStaging } from '../../services/staging.ts'
import CallFields from '../../ui/CallFields.vue'
import CodeEditor from '../../ui/CodeEditor.vue'
import { useCardEdits } from './card-edits.ts'
import { useFocusPlace } from './card-focus.ts'
import { useCardList } from './card-list.ts'
import ReplyFields from './ReplyFields.vue'
import { useWayOfApplying } from './way-of-applying.ts'

const props = defineProps<{ card: Card }>()

const [list, edits, staging, applier] = [useCardList(), useCardEdits(), useStaging(), useApply()]
const editable = edits.useEditable(() => props.card)
const edit = computed(() => edits.editOf(props.card))
const content = computed(() => editable.value && patched(editable.value.content, edit.value?.patch))
const dropped = computed(() => edit.value?.patch?.dropped ?? [])
const isTool = computed(() => props.card.kind === 'tool')
const label = computed(() => t(isTool.value ? 'result' : props.card.kind === 'reasoning' ? 'reasoning' : 'text'))
const way = useWayOfApplying(() => ({ edits: edit.value ? [edit.value] : [], scrubs: [] }))

function set(fields: Patch, isTyped = true) {
  if (editable.value) edits.change(props.card, editable.value, fields, isTyped ? Object.keys(fields).join() : undefined)
}
const setText = (at: number, text: string) => set({ texts: content.value?.texts.with(at, text) })
const toggle = (id: string) =>
  set(
    { dropped: dropped.value.includes(id) ? dropped.value.filter((other) => other !== id) : [...dropped.value, id] },
    false,
  )

const applyAlone = () => staging.inTurn(() => void (edit.value && applier.apply({ only: edit.value })))

const form = useTemplateRef<HTMLElement>('form')
const editors = useTemplateRef<{ focus(): void }[]>('editors')
useFocusPlace('editor', () => {
  if (list.selected !== props.card.index || !form.value) return undefined
  // A message that is only an attachment has no text to edit.
  return editors.value?.[0] ?? form.value.closest<HTMLElement>('[role=tabpanel]')
})
</script>

<template>
  <div v-if="editable && content" ref="form" class="form">
    <CallFields
      v-if="isTool"
      :name="content.name ?? ''"
      :args="content.arguments ?? ''"
      :checked="edit?.patch ?? {}"
      @name="set({ name: $event })"
      @args="set({ arguments: $event })"
    />
    <CodeEditor
      v-for="(text, at) in content.texts"
      :key="at"
      ref="editors"
      :label="content.texts.length > 1 ? `${label} ${at + 1}` : label"
      :kind="isTool ? 'code' : 'prose'"
      :model-value="text"
      @update:model-value="setText(at, $event)"
    />
    <label v-if="isTool" class="row">
      <input type="checkbox" :checked="content.isError" @change="set({ isError: !content.isError }, false)" />
      {{ t('isError') }}
    </label>
    <label v-for="({ attachmentId, name, mediaType }, at) in editable.content.attachments" :key="at" class="row">
      <input type="checkbox" :checked="dropped.includes(attachmentId)" @change="toggle(attachmentId)" />
      {{ t('drop', { name: name ?? `${mediaType ?? ''} ${at + 1}` }) }}
    </label>
    <ReplyFields v-if="content.model !== undefined" :content="content" @change="set" />
    <div class="row">
      <p class="grow small-print">{{ edit ? way.text : t('autosaved') }}</p>
      <button
        class="button small"
        :disabled="!edit || applier.isBusy || Boolean(edits.changeOf(card)?.problem)"
        @click="applyAlone"
      >
        {{ t('saveAndApply') }}
      </button>
    </div>
  </div>
</template>

<style scoped>
label {
  width: fit-content;
  overflow-wrap: anywhere;
}
</style>
