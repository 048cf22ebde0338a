<script setup lang="ts">
// Read-only JSON of any length: CodeMirror draws only what is in view. It scrolls with what holds it.
import { json } from '@codemirror/lang-json'
import { EditorState } from '@codemirror/state'
import { basicSetup, EditorView } from 'codemirror'
import { useTemplateRef, watchPostEffect } from 'vue'
import { look, shadowOf } from './code-look.ts'

const props = defineProps<{ text: string; label: string }>()

const host = useTemplateRef<HTMLElement>('host')
watchPostEffect((onCleanup) => {
  if (!host.value) return
  const root = shadowOf(host.value)
  const extensions = [
    basicSetup,
    look,
    json(),
    EditorState.readOnly.of(true),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': props.label, tabindex: '0', inputmode: 'none' }),
  ]
  const view = new EditorView({ doc: props.text, extensions, root, parent: root })
  onCleanup(() => view.destroy())
})
</script>

<template>
  <div ref="host" class="code-view" />
</template>

<style scoped>
.code-view {
  overflow: hidden;
  border-radius: 8px;
  outline: 1px solid var(--line);
}
.code-view:focus-within {
  outline: 2px solid var(--accent);
}
</style>
