<script setup lang="ts">
import DOMPurify from 'dompurify'
import MarkdownIt from 'markdown-it'
import { useTemplateRef, watchPostEffect } from 'vue'

const props = defineProps<{ text: string }>()

// Markup, links and images stay the text they were written as, so nothing in a log can run or fetch.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable(['image', 'link', 'autolink', 'reference'])
markdown.renderer.rules.th_open = () => '<th>'
markdown.renderer.rules.td_open = () => '<td>'
const ALLOWED_TAGS =
  'p br hr h1 h2 h3 h4 h5 h6 blockquote pre code em strong s ul ol li table thead tbody tr th td'.split(' ')

const host = useTemplateRef<HTMLElement>('host')
watchPostEffect(() => {
  const options = { ALLOWED_TAGS, ALLOWED_ATTR: ['start'], RETURN_DOM_FRAGMENT: true as const }
  host.value?.replaceChildren(DOMPurify.sanitize(markdown.render(props.text), options) ?? '')
})
</script>

<template>
  <div ref="host" class="markdown" />
</template>

<style>
.markdown {
  line-height: 1.6;
  overflow-wrap: anywhere;
  > * + * {
    margin-top: 10px;
  }
  :is(h1, h2, h3) {
    font-size: 14px;
  }
  :is(ul, ol) {
    padding-left: 22px;
  }
  :not(pre) > code {
    padding: 1px 5px;
    border-radius: 5px;
    background: var(--fill);
  }
  pre {
    padding: 10px 12px;
    border-radius: 8px;
    background: var(--fill);
    white-space: pre-wrap;
  }
  blockquote {
    padding-left: 12px;
    border-left: 3px solid var(--line);
    color: var(--text-quiet);
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  :is(th, td) {
    padding: 6px 12px 6px 0;
    border-bottom: 1px solid var(--line);
    text-align: left;
  }
}
</style>
