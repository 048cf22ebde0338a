<script setup lang="ts">
import { Paperclip } from '@lucide/vue'
import { computedAsync, useObjectUrl } from '@vueuse/core'
import { computed } from 'vue'
import type { Attachment } from '../../../workers/engine/api/types.ts'
import { t } from '../../locales/cards.ts'
import { formatBytes } from '../../locales/formats.ts'
import { download } from '../../services/download.ts'
import { useLibrary } from '../../services/library.ts'
import { useOpenLog } from '../../services/open-log.ts'

const props = defineProps<{ type: 'image' | 'file'; attachment: Attachment }>()

const library = useLibrary()
const log = useOpenLog()
const name = computed(() => props.attachment.name ?? t(props.type))

/** An export keeps `media/<id>.<ext>` and `files/<2 hex>/<digest>/<name>`, and an id is `sha256:<digest>`. */
const media = computedAsync(async () => {
  const digest = props.attachment.attachmentId.split(':').at(-1)
  const all = log.entry ? await library.mediaOf(log.entry, props.attachment.attachmentId) : []
  return all.find((file) => digest && file.name.split(/[/:._]/).includes(digest)) ?? null
})
// Browsers tell raster formats by content. The fixed type keeps an SVG from ever being opened as a page.
const imageUrl = useObjectUrl(() =>
  props.type === 'image' ? media.value?.file.slice(0, undefined, 'image/png') : null,
)
</script>

<template>
  <figure>
    <img v-if="imageUrl" :src="imageUrl" :alt="name" />
    <figcaption class="row small-print">
      <Paperclip />
      <span class="grow">
        {{ name }} {{ attachment.bytes ? `· ${formatBytes(attachment.bytes)}` : '' }}
        {{ media === null ? `· ${t('notIncluded')}` : '' }}
      </span>
      <button v-if="media" class="link" @click="download(media.file, attachment.name ?? media.name)">
        {{ t('download') }}
      </button>
    </figcaption>
  </figure>
</template>

<style scoped>
img {
  max-width: 100%;
  border: 1px solid var(--line);
  border-radius: 8px;
}
figcaption {
  overflow-wrap: anywhere;
}
</style>
