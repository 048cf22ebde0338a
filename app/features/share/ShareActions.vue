<script setup lang="ts">
import { Check, Download, Share2 } from '@lucide/vue'
import { computed, shallowRef, watch } from 'vue'
import { formatBytes } from '../../locales/formats.ts'
import { t } from '../../locales/share.ts'
import { t as common } from '../../locales/shell.ts'
import { download } from '../../services/download.ts'
import CopyButton from '../../ui/CopyButton.vue'
import WorkProgress from '../../ui/WorkProgress.vue'
import { MEDIA_TYPES, useShare } from './share.ts'

const share = useShare()
const needsAnotherClick = shallowRef(false)

const readable = computed(() => share.review?.hits.filter(share.isReadable).length)

/** Each system takes only some kinds of file. */
const canSend = computed(() => {
  const { format } = share.options
  return (
    'canShare' in navigator &&
    navigator.canShare({ files: [new File(['.'], `a.${format}`, { type: MEDIA_TYPES[format] })] })
  )
})

async function withFile(use: (file: File) => unknown) {
  const file = await share.finish()
  if (file) await use(file)
}

const save = () => withFile((file) => download(file, file.name))
const finishedText = async () => (await share.finish())?.text()
const send = () =>
  withFile((file) =>
    navigator.share({ files: [file] }).catch((error: unknown) => {
      const { name } = error as Error
      // After a long export, the browser no longer counts the click.
      if (name === 'NotAllowedError' && !needsAnotherClick.value) needsAnotherClick.value = true
      else if (name !== 'AbortError') throw error
    }),
  )

watch(
  () => share.finished,
  () => (needsAnotherClick.value = false),
  { flush: 'sync' },
)
</script>

<template>
  <div class="bar">
    <div aria-live="polite">
      <p v-if="share.failure" class="failure" role="alert">{{ share.failure() }}</p>
      <p v-else-if="needsAnotherClick">{{ t('sendAgain') }}</p>
      <p v-else-if="share.finished" class="ready row">
        <Check />{{ t('ready', { size: formatBytes(share.finished.size) }) }}
      </p>
      <p v-else-if="share.review?.turns === 0" class="quiet">{{ t('noTurns') }}</p>
      <p v-if="readable" class="failure">{{ t('readableCount', { count: readable }) }}</p>
    </div>
    <WorkProgress v-if="share.isExporting && share.progress" :progress="share.progress" @cancel="share.open" />
    <progress v-else-if="share.progress" :value="share.progress.fraction" :aria-label="t('searching')" />
    <div class="buttons row">
      <button class="button large primary" :disabled="!share.canExport" @click="save">
        <Download />{{ t('download') }}
      </button>
      <CopyButton
        v-if="share.options.format === 'md'"
        class="large"
        :text="finishedText"
        :label="common('copy')"
        :disabled="!share.canExport"
      />
      <button v-if="canSend" class="button large" :disabled="!share.canExport" @click="send">
        <Share2 />{{ t('send') }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.bar {
  padding: 12px 20px 16px;
  border-top: 1px solid var(--line);
  background: var(--surface);
  font-size: 13px;
}
p,
.work,
progress {
  margin-bottom: 10px;
}
progress {
  display: block;
  width: 100%;
  height: 8px;
}
.ready {
  color: var(--good);
}
.failure {
  color: var(--bad);
}
.buttons .button {
  flex: 1;
}
</style>
