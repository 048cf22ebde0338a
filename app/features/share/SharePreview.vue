<script setup lang="ts">
import { ChevronLeft, ChevronRight, EyeOff } from '@lucide/vue'
import { useEventListener } from '@vueuse/core'
import DOMPurify from 'dompurify'
import { shallowRef, useTemplateRef, watch } from 'vue'
import { PLACEHOLDER, type ShareReview } from '../../../workers/engine/api/share.ts'
import { t } from '../../locales/share.ts'
import { useShare } from './share.ts'

const props = defineProps<{ preview: ShareReview['preview'] }>()

const share = useShare()
const region = useTemplateRef<HTMLElement>('region')
const host = useTemplateRef<HTMLElement>('host')
const selected = shallowRef('')
const isUnfolded = shallowRef(false)
let shownPage = 0

const foldsOf = (root?: ShadowRoot | null) => [...(root?.querySelectorAll('details') ?? [])]

useEventListener(document, 'selectionchange', () => {
  // Chromium tells of a selection inside a shadow root only there.
  const root = host.value?.shadowRoot as (ShadowRoot & Partial<Pick<Document, 'getSelection'>>) | undefined
  const selection = root?.getSelection?.() ?? getSelection()
  const node = selection?.anchorNode ?? null
  const isInside = root?.contains(node) === true || region.value?.querySelector('.sheet')?.contains(node)
  selected.value = isInside ? String(selection).trim() : ''
})

function maskSelected() {
  share.addTerms(selected.value.split(PLACEHOLDER).filter((part) => /[\p{L}\p{N}]/u.test(part)))
  getSelection()?.removeAllRanges()
  selected.value = ''
}

watch(isUnfolded, (open) => foldsOf(host.value?.shadowRoot).forEach((fold) => (fold.open = open)))
watch(
  () => props.preview.page,
  () => region.value?.querySelector('.sheet')?.scrollIntoView(),
)

// A frame would inherit the app's policy, which forbids the page's inline styles. A shadow root keeps them apart too.
watch(
  [() => props.preview, host],
  (_now, _before, onCleanup) => {
    const { text, style, media, page } = props.preview
    if (!host.value || style === undefined) return
    const root = host.value.shadowRoot ?? host.value.attachShadow({ mode: 'open' })
    const sheet = new CSSStyleSheet()
    sheet.replaceSync(style)
    root.adoptedStyleSheets = [sheet]
    const options = { FORBID_TAGS: ['input', 'main'], FORBID_ATTR: ['href', 'src'], RETURN_DOM_FRAGMENT: true as const }
    const before = foldsOf(root)
    root.replaceChildren(DOMPurify.sanitize(text, options) ?? '')
    // Masking a word must not fold what the user is reading.
    const after = foldsOf(root)
    const isSame = page === shownPage && after.length === before.length
    for (const [at, fold] of after.entries()) fold.open = isSame ? Boolean(before[at]?.open) : isUnfolded.value
    shownPage = page

    const urls = new Map(
      media.map(({ name, file }) => [name, URL.createObjectURL(file.slice(0, undefined, 'image/png'))]),
    )
    for (const image of root.querySelectorAll('img')) image.src = urls.get(image.dataset.attachment ?? '') ?? ''
    onCleanup(() => urls.forEach((url) => URL.revokeObjectURL(url)))
  },
  { flush: 'post' },
)
</script>

<template>
  <section ref="region" class="preview" tabindex="0" :aria-label="t('preview')">
    <div class="tools row">
      <button v-if="selected" class="button small primary" @mousedown.prevent @click="maskSelected">
        <EyeOff />{{ t('maskSelected') }}
      </button>
      <template v-else>
        <h2>{{ t('preview') }}</h2>
        <span class="small-print">{{ t('selectHint') }}</span>
      </template>
      <span class="grow" />
      <label v-if="preview.style !== undefined" class="row"
        ><input v-model="isUnfolded" type="checkbox" />{{ t('unfold') }}</label
      >
      <div v-if="preview.pages > 1" class="row pager">
        <button
          class="icon-button"
          data-repeats
          :disabled="!preview.page"
          :aria-label="t('previousPage')"
          @click="share.page = preview.page - 1"
        >
          <ChevronLeft />
        </button>
        <select
          :value="preview.page"
          :aria-label="t('page')"
          @change="share.page = ($event.target as HTMLSelectElement).selectedIndex"
        >
          <option v-for="number in preview.pages" :key="number" :value="number - 1">
            {{ number }} / {{ preview.pages }}
          </option>
        </select>
        <button
          class="icon-button"
          data-repeats
          :disabled="preview.page + 1 === preview.pages"
          :aria-label="t('nextPage')"
          @click="share.page = preview.page + 1"
        >
          <ChevronRight />
        </button>
      </div>
    </div>
    <pre v-if="preview.style === undefined" class="sheet">{{ preview.text }}</pre>
    <div v-else ref="host" class="sheet" />
  </section>
</template>

<style scoped>
.preview {
  padding: 0 24px 32px;
  overflow-y: auto;
  outline-offset: -2px;
  background: var(--surface-quiet);
}
.preview > * {
  max-width: 880px;
  margin-inline: auto;
}
.tools {
  position: sticky;
  top: 0;
  z-index: 1;
  flex-wrap: wrap;
  row-gap: 0;
  min-height: 48px;
  background: var(--surface-quiet);
  font-size: 13px;
}
h2 {
  font-size: inherit;
}
.pager {
  gap: 0;
}
select {
  border: 0;
  background: var(--surface-quiet);
  color: inherit;
  font: inherit;
}
.preview .sheet {
  overflow: hidden;
  scroll-margin-top: 48px;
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
    padding: 0 8px 16px;
    overflow: visible;
    border-top: 1px solid var(--line);
  }
}
</style>
