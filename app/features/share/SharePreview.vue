<script setup lang="ts">
import DOMPurify from 'dompurify'
import { useTemplateRef, watchPostEffect } from 'vue'
import type { ShareReview } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'

const props = defineProps<{ preview: ShareReview['preview'] }>()

const host = useTemplateRef<HTMLElement>('host')

// A frame would inherit the app's policy, which forbids the page's inline styles. A shadow root keeps them apart too.
watchPostEffect((onCleanup) => {
  const { text, style, media } = props.preview
  if (!host.value || style === undefined) return
  const root = host.value.shadowRoot ?? host.value.attachShadow({ mode: 'open' })
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(style)
  root.adoptedStyleSheets = [sheet]
  const options = { FORBID_TAGS: ['input', 'main'], FORBID_ATTR: ['href', 'src'], RETURN_DOM_FRAGMENT: true as const }
  root.replaceChildren(DOMPurify.sanitize(text, options) ?? '')

  const urls = new Map(
    media.map(({ name, file }) => [name, URL.createObjectURL(file.slice(0, undefined, 'image/png'))]),
  )
  for (const image of root.querySelectorAll('img')) image.src = urls.get(image.dataset.attachment ?? '') ?? ''
  onCleanup(() => urls.forEach((url) => URL.revokeObjectURL(url)))
})
</script>

<template>
  <section class="preview" tabindex="0" :aria-label="t('preview')">
    <h2 class="small-print">{{ t('preview') }}</h2>
    <p v-if="preview.isCut" class="small-print">{{ t('previewCut') }}</p>
    <pre v-if="preview.style === undefined" class="sheet">{{ preview.text }}</pre>
    <div v-else ref="host" class="sheet" />
  </section>
</template>

<style scoped>
.preview {
  padding: 16px 24px 32px;
  overflow-y: auto;
  outline-offset: -2px;
  background: var(--surface-quiet);
}
.preview > * {
  max-width: 880px;
  margin-inline: auto;
}
.preview .sheet {
  margin-top: 8px;
  overflow: hidden;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--surface);
}
[aria-busy='true'] .sheet {
  opacity: 0.5;
  transition: opacity 0.1s 0.2s;
}
pre {
  padding: 20px;
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}
@media (width < 860px) {
  .preview {
    padding: 16px 8px;
    border-top: 1px solid var(--line);
  }
}
</style>
