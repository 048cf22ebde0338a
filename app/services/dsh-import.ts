// Has DSH make a session of a log, and opens it.
import { useBase64 } from '@vueuse/core'
import { defineStore } from 'pinia'
import { shallowRef } from 'vue'
import type { Imported } from '../../plugin-host/protocol/logs.ts'
import type { Workspace } from '../../plugin-host/protocol/shapes.ts'
import { lossesIn } from '../../workers/engine/api/findings.ts'
import type { NamedFile } from '../../workers/engine/api/types.ts'
import { wordedFinding } from '../locales/findings.ts'
import { restoredText, t as repairText } from '../locales/repair.ts'
import { t } from '../locales/sessions.ts'
import { copiesOfLog } from './copies.ts'
import { bridge, callHost } from './host.ts'
import { fileNameOf, useLibrary } from './library.ts'
import type { LogEntry } from './log-storage.ts'
import { notifyFailure } from './notices.ts'

/** Far below DSH's limit for a request. */
const PIECE_BYTES = 4 * 1024 * 1024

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

async function uploadAll(files: NamedFile[]) {
  const uploads = []
  for (const { name, file } of files) uploads.push({ name, upload: await upload(file) })
  return uploads
}

function noticeOf({ isEarlier, findings, restored = [] }: Imported) {
  if (!restored.length && findings.every(({ impact }) => impact === 'none')) return undefined
  const losses = lossesIn(findings).map((finding) => wordedFinding(finding).lost)
  return [
    t(isEarlier ? 'repairedBefore' : 'repaired'),
    ...restored.map(restoredText),
    repairText(!losses.length ? 'noLosses' : restored.length ? 'otherLosses' : 'losses'),
    ...losses,
  ].join(' ')
}

export const useDshImport = defineStore('dsh-import', () => {
  const library = useLibrary()
  const workspaces = shallowRef<Workspace[]>()
  /** The log that is on its way. */
  const working = shallowRef<{ logId: string; fraction?: number }>()

  async function send(entry: LogEntry) {
    const subagents = await uploadAll(await library.subagentsOf(entry.id))
    const media = await uploadAll(await library.mediaOf(entry))
    const file = await library.requireFile(entry)
    return {
      upload: await upload(file, (fraction) => (working.value = { logId: entry.id, fraction })),
      fileName: fileNameOf(entry),
      subagents,
      media,
    }
  }

  /** `title` is the log's own. One log at a time, so a double click makes one session. */
  async function openAsSession(entry: LogEntry, workspaceId: string, title?: string) {
    if (working.value) return
    working.value = { logId: entry.id }
    try {
      const from = entry.place ? { place: entry.place } : await send(entry)
      working.value = { logId: entry.id }
      // For a sound log, whose original stays beside it in the sidebar. A repair keeps the title.
      const newTitle = entry.place && title ? t('repairedTitle', { title: title.slice(0, 200) }) : undefined
      const copies = await uploadAll(copiesOfLog.get(entry.id) ?? [])
      const imported = await callHost('logs.import', { from, copies, workspaceId, title: newTitle })
      await bridge?.openSession(imported.sessionId, noticeOf(imported))
    } finally {
      working.value = undefined
    }
  }

  const workspaceAt = (cwd?: string) => workspaces.value?.find(({ path }) => path === cwd)

  callHost('workspaces.list', {}).then((all) => (workspaces.value = all), notifyFailure)

  return { workspaces, working, workspaceAt, openAsSession }
})
