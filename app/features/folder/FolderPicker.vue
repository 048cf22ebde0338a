<script setup lang="ts">
import { FolderSearch } from '@lucide/vue'
import { useEventListener } from '@vueuse/core'
import { useTemplateRef } from 'vue'
import { inDshHome, isWindows } from '../../locales/dsh-home.ts'
import { t } from '../../locales/folder.ts'
import { useFolder } from './folder.ts'

type WithPicker = { showDirectoryPicker?: (options: { id: string }) => Promise<FileSystemDirectoryHandle> }
type WithHandle = DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemDirectoryHandle> }

const folder = useFolder()
const input = useTemplateRef<HTMLInputElement>('input')
const canWrite = Boolean((window as WithPicker).showDirectoryPicker)

async function pick() {
  const handle = await (window as WithPicker).showDirectoryPicker?.({ id: 'dsh-sessions' }).catch((error: unknown) => {
    if ((error as Error).name !== 'AbortError') throw error
  })
  if (handle) await folder.open(handle)
}

async function upload() {
  const files = [...(input.value?.files ?? [])]
  const [name] = files[0]?.webkitRelativePath.split('/') ?? []
  if (name)
    await folder.open({
      name,
      files: files.map((file) => ({ name: file.webkitRelativePath.slice(name.length + 1), file })),
    })
}

useEventListener(
  'drop',
  async (event) => {
    const item: WithHandle | undefined = event.dataTransfer?.items[0]
    if (!item?.getAsFileSystemHandle || !item.webkitGetAsEntry()?.isDirectory) return
    event.preventDefault()
    await folder.open(await item.getAsFileSystemHandle())
  },
  { capture: true },
)
</script>

<template>
  <div class="picker">
    <span class="emblem"><FolderSearch /></span>
    <h2>{{ t('headline') }}</h2>
    <p class="pitch quiet">{{ t('pitch') }}</p>
    <div class="buttons row">
      <input ref="input" type="file" webkitdirectory hidden @change="upload" />
      <button v-if="canWrite" class="button primary" @click="pick">{{ t('open') }}</button>
      <button class="button" :class="{ primary: !canWrite }" @click="input?.click()">
        {{ t(canWrite ? 'upload' : 'open') }}
      </button>
    </div>
    <p class="small-print">{{ t('where', { path: inDshHome('sessions') }) }}</p>
    <p v-if="!isWindows" class="small-print">{{ t('hidden') }}</p>
    <p v-if="!canWrite" class="small-print">{{ t('readOnlyBrowser') }}</p>
  </div>
</template>

<style scoped>
.picker {
  display: grid;
  gap: 6px;
  justify-items: center;
  max-width: 620px;
  margin: auto;
  padding: 14vh 20px 48px;
  text-align: center;
  text-wrap: balance;
}
.emblem {
  margin-bottom: 10px;
}
h2 {
  font-size: clamp(24px, 5vw, 34px);
  letter-spacing: -0.02em;
}
.pitch {
  font-size: 16px;
}
.buttons {
  flex-wrap: wrap;
  justify-content: center;
  margin: 18px 0;
}
</style>
