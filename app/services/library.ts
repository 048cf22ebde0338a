import { useEventListener } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, shallowReactive, shallowRef } from 'vue'
import { isExportedSubagent } from '../../workers/engine/api/bundle.ts'
import { randomId } from '../../workers/engine/api/random-id.ts'
import type { Bundle, Hints } from '../../workers/engine/api/types.ts'
import { t } from '../locales/shell.ts'
import { entryOfSession, mediaOfSession, readDshLog } from './dsh-logs.ts'
import * as storage from './log-storage.ts'
import type { LogEntry, NewLog } from './log-storage.ts'
import { explainFailure, notify } from './notices.ts'

export const fileNameOf = ({ path }: LogEntry) => path.slice(path.lastIndexOf('/') + 1)
export const titleOf = (entry: LogEntry) => entry.name || entry.facts?.title || entry.path
export const hintsOf = (entry: LogEntry): Hints => ({
  fileName: fileNameOf(entry),
  sessionFolder: entry.path.split('/').at(-2),
  projectFolder: entry.place?.[0],
  ...entry.checked?.hints,
})

export const useLibrary = defineStore('library', () => {
  const stored = shallowRef<LogEntry[]>([])
  /** Logs that are being written, or that did not fit. They work like the others until the tab closes. */
  const inMemory = shallowReactive(new Map<string, NewLog & { failed?: boolean }>())
  /** Logs that stay in DSH's sessions folder. They are not listed, and only the one last read is held. */
  const linked = shallowReactive(new Map<string, LogEntry>())
  let linkedFile: { id: string; file: Blob } | undefined
  const writes = new Map<string, Promise<void>>()
  const isLoaded = shallowRef(false)
  const otherTabs = new BroadcastChannel('message-forge:library')

  const entries = computed(() =>
    [...stored.value.filter(({ id }) => !inMemory.has(id)), ...[...inMemory.values()].map(({ entry }) => entry)].sort(
      (a, b) => b.addedAt - a.addedAt || a.path.localeCompare(b.path),
    ),
  )
  const find = (id = '') => linked.get(id) ?? entries.value.find((entry) => entry.id === id)

  async function refresh() {
    try {
      const all = await storage.readEntries()
      stored.value = all.filter(({ version }) => version <= storage.ENTRY_VERSION)
      if (stored.value.length < all.length) notify({ tone: 'info', title: () => t('newerEntries') })
    } catch (error) {
      notify({ tone: 'error', title: () => t('noStorage'), detail: () => explainFailure(error) })
    }
    isLoaded.value = true
  }

  async function announce() {
    otherTabs.postMessage('changed')
    await refresh()
  }

  async function store(logs: NewLog[]) {
    try {
      await storage.storeLogs(logs)
    } catch (error) {
      for (const { entry } of logs) {
        const log = inMemory.get(entry.id)
        if (log) inMemory.set(entry.id, { ...log, failed: true })
      }
      notify({ tone: 'error', title: () => t('notSaved'), detail: () => `${explainFailure(error)} ${t('stillOpen')}` })
      return
    }
    await announce()
    for (const { entry } of logs) inMemory.delete(entry.id)
    if (isSecureContext) void navigator.storage.persist()
  }

  /** The logs can be opened at once, while they are written in the background. Gives their ids, the main one first. */
  function add({ logs, media, imported }: Bundle) {
    const mainId = randomId()
    const added = logs.map(({ name, file }, at): NewLog => {
      const parentId = at && isExportedSubagent({ name, file }) ? mainId : undefined
      const place = { id: at ? randomId() : mainId, parentId }
      const entry = { version: storage.ENTRY_VERSION, ...place, path: name, bytes: file.size, addedAt: Date.now() }
      return { entry: { ...entry, imported }, file, media: parentId ? [] : media }
    })
    for (const log of added) inMemory.set(log.entry.id, log)
    const written = store(added)
    for (const { entry } of added) writes.set(entry.id, written)
    return added.map(({ entry }) => entry.id)
  }

  async function change(id: string, fields: Partial<LogEntry>) {
    await writes.get(id)
    const link = linked.get(id)
    if (link) return void linked.set(id, { ...link, ...fields })
    const log = inMemory.get(id)
    if (log) return void inMemory.set(id, { ...log, entry: { ...log.entry, ...fields } })
    await storage.changeEntry(id, fields)
    await announce()
  }

  /** Removes the log's subagents too, unless `alone`. */
  async function remove(id: string, { alone = false } = {}) {
    const subagents = alone ? [] : entries.value.filter(({ parentId }) => parentId === id)
    const ids = [id, ...subagents.map((entry) => entry.id)]
    await writes.get(id)
    for (const each of ids) inMemory.delete(each)
    linked.delete(id)
    if (!find(id)) return
    await storage.deleteLogs(ids)
    await announce()
  }

  /** The picked file until it is stored. A picked file turns unreadable as soon as DSH appends to it. */
  const pickedFileOf = (id: string) => inMemory.get(id)?.file

  /** DSH goes on in a new file when it upgrades a session. */
  async function currentPlaceOf(id: string) {
    const known = linked.get(id)
    const now = known?.sessionId ? await entryOfSession(known.sessionId) : undefined
    if (!now || now.path === known?.path) return known?.place
    linked.set(id, now)
    linkedFile = undefined
    return now.place
  }

  async function fileOf(id: string) {
    const place = linked.get(id)?.place
    if (!place) return pickedFileOf(id) ?? (await storage.readFile(id))
    // The place hardly ever changes, so the file is read while the Host is asked.
    const reading = readDshLog(place, linkedFile?.id === id ? linkedFile.file : undefined)
    const [now = place] = await Promise.all([currentPlaceOf(id), reading.catch(() => undefined)])
    const file = await (now === place ? reading : readDshLog(now))
    linkedFile = { id, file }
    return file
  }

  async function requireFile({ id, path }: LogEntry) {
    const file = await fileOf(id)
    if (!file) throw new DOMException(path, 'NotFoundError')
    return file
  }

  const link = (entry: LogEntry) => void linked.set(entry.id, entry)

  async function storedFileOf(id: string) {
    await writes.get(id)
    return inMemory.has(id) || linked.has(id) ? undefined : storage.readFile(id)
  }

  const subagentsOf = (id: string) =>
    Promise.all(
      entries.value
        .filter(({ parentId }) => parentId === id)
        .map(async (entry) => ({ name: entry.path, file: await requireFile(entry) })),
    )

  /** `onlyId` spares DSH the sending of the others. */
  async function mediaOf({ id, parentId = id, sessionId }: LogEntry, onlyId?: string) {
    if (sessionId) return mediaOfSession(sessionId, onlyId)
    return inMemory.get(parentId)?.media ?? (await storage.readMedia(parentId)) ?? []
  }

  const isUnsaved = (id: string) => inMemory.get(id)?.failed === true

  useEventListener(otherTabs, 'message', () => void refresh())
  void refresh()

  return {
    ...{ entries, isLoaded, find, add, link, change, remove, isUnsaved },
    ...{ pickedFileOf, fileOf, requireFile, storedFileOf, subagentsOf, mediaOf },
  }
})
