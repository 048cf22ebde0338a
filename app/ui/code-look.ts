import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { tags } from '@lezer/highlight'
import { EditorView } from 'codemirror'

/** In a shadow root CodeMirror adopts its style sheets. Elsewhere it writes inline ones, which the page's policy bars. */
export const shadowOf = (host: HTMLElement) => host.shadowRoot ?? host.attachShadow({ mode: 'open' })

export const look = [
  EditorView.theme({
    '&': { maxHeight: 'inherit', background: 'var(--surface-quiet)' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { font: 'var(--code)', scrollbarWidth: 'thin' },
    '.cm-gutters, .cm-panels': { border: 'none', background: 'var(--surface-quiet)', color: 'var(--text-quiet)' },
    '.cm-activeLine, .cm-activeLineGutter': { background: 'none' },
    '.cm-cursor': { borderColor: 'var(--text)' },
    '.cm-selectionBackground': { background: 'color-mix(in srgb, var(--accent) 28%, transparent) !important' },
    '.cm-button, .cm-textfield, .cm-foldPlaceholder': { background: 'var(--fill)', color: 'var(--text)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--syntax-constant)' },
      { tag: tags.string, color: 'var(--syntax-string)' },
      { tag: [tags.number, tags.bool, tags.null], color: 'var(--syntax-name)' },
    ]),
  ),
]
