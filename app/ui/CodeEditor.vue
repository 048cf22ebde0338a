<script setup lang="ts">
import { json } from '@codemirror/lang-json'
import { EditorState } from '@codemirror/state'
import { EditorView, minimalSetup } from 'codemirror'
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue'
import { look, shadowOf } from './code-look.ts'

const props = defineProps<{ label: string; kind?: 'prose' | 'code' | 'json'; problem?: string }>()
const text = defineModel<string>({ required: true })

const roomy = EditorView.theme({
  '.cm-content': { minHeight: '64px', padding: '8px 0' },
  '.cm-line': { padding: '0 10px' },
})
const prose = EditorView.theme({ '.cm-scroller .cm-content': { font: '13px/1.5 var(--sans)' } })

const host = useTemplateRef<HTMLElement>('host')
let view: EditorView | undefined
let shown = text.value

function stateOf(doc: string) {
  const extensions = [
    minimalSetup,
    look,
    roomy,
    { prose, json: json(), code: [] }[props.kind ?? 'prose'],
    // Otherwise the first key would turn every CRLF of a tool's output into LF.
    EditorState.lineSeparator.of('\n'),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of(() => ({ 'aria-label': props.label })),
    EditorView.updateListener.of(({ docChanged, state }) => docChanged && (text.value = shown = state.doc.toString())),
  ]
  return EditorState.create({ doc, extensions })
}

onMounted(() => {
  const root = shadowOf(host.value as HTMLElement)
  view = new EditorView({ state: stateOf(shown), root, parent: root })
})
onBeforeUnmount(() => view?.destroy())
watch(text, (next) => next !== shown && view?.setState(stateOf((shown = next))))

defineExpose({ focus: () => view?.focus() })
</script>

<template>
  <div>
    <div class="label small-print" aria-hidden="true" @click="view?.focus()">{{ label }}</div>
    <div ref="host" class="editor" :class="{ wrong: problem }" />
    <p v-if="problem" class="problem small-print">{{ problem }}</p>
  </div>
</template>

<style scoped>
.label {
  margin-bottom: 4px;
}
.editor {
  max-height: max(200px, 62cqh);
  overflow: hidden;
  border: 1px solid var(--line-strong);
  border-radius: 8px;
}
.editor:focus-within {
  border-color: var(--accent);
  outline: 1px solid var(--accent);
}
.editor.wrong {
  border-color: var(--bad);
  outline-color: var(--bad);
}
.problem {
  margin-top: 4px;
  color: var(--bad);
}
</style>
