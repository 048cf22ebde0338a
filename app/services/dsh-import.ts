// Has DSH make a session of a log, and opens it.
import { useBase64 } from '@vueuse/core'
import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Workspace } from '../../plugin-host/protocol/shapes.ts'
import { t } from '../locales/sessions.ts'
import { bridge, callHost } from './host.ts'
import { fileNameOf, useLibrary } from './library.ts'
import type { LogEntry } from './log-storage.ts'
import { notifyFailure } from './notices.ts'

/** Far below DSH's limit for a request. */
const PIECE_BYTES = 4 * 1024 * 1024
const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i

async function upload(file: Blob, onProgress?: (fraction: number) => void) {
  const name = crypto.randomUUID()
  for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
    const url = await useBase64(file.slice(offset, offset + PIECE_BYTES)).promise.value
    const data = url.slice(url.indexOf(',') + 1)
    await callHost('logs.upload', { upload: name, offset, data })
    onProgress?.(offset / file.size)
  }
  return name
}

export const useDshImport = defineStore('dsh-import', () => {
  const library = useLibrary()
  const workspaces = shallowRef<Workspace[]>()
  /** The log that is on its way. */
  const working = shallowRef<{ logId: string; fraction?: number }>()

  async function send(entry: LogEntry) {
    for (const { name, file } of await library.mediaOf(entry)) {
      const extension = IMAGE_NAME.exec(name)?.[1]?.toLowerCase().replace('jpg', 'jpeg')
      // An image that DSH does not take becomes a note in the session.
      if (extension)
        await callHost('logs.keepImage', { upload: await upload(file), mediaType: `image/${extension}` }).catch(
          console.warn,
        )
    }
    const file = await library.requireFile(entry)
    return {
      upload: await upload(file, (fraction) => (working.value = { logId: entry.id, fraction })),
      fileName: fileNameOf(entry),
    }
  }

  /** `title` is the log's own. One log at a time, so a double click makes one session. */
  async function openAsSession(entry: LogEntry, workspaceId: string, title?: string) {
    if (working.value) return
    working.value = { logId: entry.id }
    try {
      const from = entry.place ? { place: entry.place } : await send(entry)
      working.value = { logId: entry.id }
      // The original stands beside it in the sidebar.
      const newTitle = entry.place && title ? t('repairedTitle', { title: title.slice(0, 200) }) : undefined
      const { sessionId } = await callHost('logs.import', { from, workspaceId, title: newTitle })
      await bridge?.openSession(sessionId)
    } finally {
      working.value = undefined
    }
  }

  const workspaceAt = (cwd?: string) => workspaces.value?.find(({ path }) => path === cwd)

  callHost('workspaces.list', {}).then((all) => (workspaces.value = all), notifyFailure)

  return { workspaces, working, workspaceAt, openAsSession }
})
