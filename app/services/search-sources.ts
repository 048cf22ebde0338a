// The two sets of logs that can be searched together.
import { until } from '@vueuse/core'
import type { SearchedLog } from '../../workers/engine/api/session-search.ts'
import { entryOfLog, logIdOfSession, readDshLog } from './dsh-logs.ts'
import { callHost } from './host.ts'
import { useLibrary } from './library.ts'
import type { LogEntry } from './log-storage.ts'

export interface Listing {
  /** Newest first. */
  entries: LogEntry[]
  /** The log ids of each conversation's attempts, its current one first. Without it, the logs' headers tell. */
  conversations?: string[][]
}

export interface SearchSource {
  list(): Promise<Listing>
  read(entry: LogEntry): Promise<Blob>
  /** Logs grow and go without the app's doing. */
  isLive: boolean
  /** Both sets share the index. */
  owns(logId: string): boolean
}

export const searchedLogOf = ({ id, path, bytes, addedAt }: LogEntry): SearchedLog => ({
  id,
  stamp: `${path} ${bytes} ${addedAt}`,
})

const isOfDsh = (logId: string) => logId.startsWith(logIdOfSession(''))

export const DSH_SESSIONS: SearchSource = {
  async list() {
    const [files, conversations] = await Promise.all([callHost('logs.list', {}), callHost('conversations.list', {})])
    return {
      entries: files.map(entryOfLog),
      conversations: conversations.map(({ current, attempts, withdrawn }) =>
        [...new Set([current, ...attempts.toReversed(), ...withdrawn])].map(logIdOfSession),
      ),
    }
  },
  read: ({ place }) => (place ? readDshLog(place) : Promise.resolve(new Blob())),
  isLive: true,
  owns: isOfDsh,
}

export const LIBRARY: SearchSource = {
  async list() {
    const library = useLibrary()
    await until(() => library.isLoaded).toBe(true)
    return { entries: library.entries }
  },
  read: (entry) => useLibrary().requireFile(entry),
  isLive: false,
  owns: (logId) => !isOfDsh(logId),
}
