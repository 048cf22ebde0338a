<script setup lang="ts">
// Read-only text of any length: CodeMirror draws only what is in view.
import { json } from '@codemirror/lang-json'
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { EditorState } from '@codemirror/state'
import { tags } from '@lezer/highlight'
import { basicSetup, EditorView } from 'codemirror'
import { useTemplateRef, watchPostEffect } from 'vue'

const props = defineProps<{ text: string; label: string; isJson?: boolean }>()

const look = [
  EditorView.theme({
    '&': { maxHeight: 'inherit', background: 'var(--surface-quiet)' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { font: '12.5px/1.6 var(--mono)', scrollbarWidth: 'thin' },
    '.cm-gutters, .cm-panels': { border: 'none', background: 'var(--surface-quiet)', color: 'var(--text-quiet)' },
    '.cm-activeLine, .cm-activeLineGutter': { background: 'none' },
    '.cm-cursor': { borderColor: 'var(--text)' },
    '.cm-selectionBackground': { background: 'color-mix(in srgb, var(--accent) 28%, transparent) !important' },
    '.cm-button, .cm-textfield, .cm-foldPlaceholder': { background: 'var(--fill)', color: 'var(--text)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.string, color: 'var(--good)' },
      { tag: [tags.number, tags.bool, tags.null], color: 'var(--warn)' },
    ]),
  ),
]

const host = useTemplateRef<HTMLElement>('host')
watchPostEffect((onCleanup) => {
  if (!host.value) return
  // In a shadow root CodeMirror adopts its style sheets. Elsewhere it writes inline ones, which the page's policy bars.
  const root = host.value.shadowRoot ?? host.value.attachShadow({ mode: 'open' })
  const extensions = [
    basicSetup,
    look,
    props.isJson ? json() : [],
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
  max-height: 100cqh;
  overflow: hidden;
  border-radius: 8px;
  outline: 1px solid var(--line);
}
.code-view:focus-within {
  outline: 2px solid var(--accent);
}
</style>
