// Gathers what belongs to a log: its subagents, its attachments and the edits staged on it.
import type { Header, NamedFile } from '../../../workers/engine/api/types.ts'
import type { ShareRequest } from '../../../workers/share.worker.ts'
import { readDshLog } from '../../services/dsh-logs.ts'
import { callHost } from '../../services/host.ts'
import { hintsOf, useLibrary } from '../../services/library.ts'
import type { LogEntry } from '../../services/log-storage.ts'
import type { Staged } from '../../services/staged-storage.ts'

/** DSH gives a subagent a bare id, and a session that a person starts one with a prefix. */
async function neighboursOf({ place }: LogEntry, { createdAt }: Header) {
  const neighbours: NamedFile[] = []
  for (const other of place ? await callHost('logs.list', {}) : []) {
    const [project, folder] = other.place
    if (project !== place?.[0] || folder.startsWith('session-') || other.modifiedAt < createdAt) continue
    neighbours.push({ name: other.place.join('/'), file: await readDshLog(other.place) })
  }
  return neighbours
}

export async function requestFor(entry: LogEntry, header: Header, { edits, scrubs }: Staged): Promise<ShareRequest> {
  const library = useLibrary()
  async function named(log: LogEntry) {
    // The stored copy stays readable when DSH appends to the picked file.
    const stored = await library.storedFileOf(log.id).catch(() => undefined)
    return { name: log.path, file: stored ?? (await library.requireFile(log)) }
  }
  return {
    main: await named(entry),
    hints: hintsOf(entry),
    subagents: await Promise.all(library.entries.filter(({ parentId }) => parentId === entry.id).map(named)),
    neighbours: await neighboursOf(entry, header),
    media: await library.mediaOf(entry),
    staged: edits.size || scrubs.length ? { edits: [...edits.values()], scrubs: [...scrubs], drafts: [] } : undefined,
  }
}
