// Logs in DSH's sessions folder, read through the Host.
import { fromBase64 } from '@exodus/bytes/base64.js'
import type { LogFile, Place } from '../../plugin-host/protocol/logs.ts'
import type { NamedFile } from '../../workers/engine/api/types.ts'
import { callHost } from './host.ts'
import { ENTRY_VERSION, type LogEntry } from './log-storage.ts'

/** Read again with what is new, to tell a file that has grown from one that DSH has cut and continued. */
const OVERLAP_BYTES = 64

/** Its id is stable, so that staged edits find their session again. */
export function entryOfLog({ place, sessionId, bytes, modifiedAt }: LogFile): LogEntry {
  const path = place.join('/')
  return {
    version: ENTRY_VERSION,
    id: `dsh:${sessionId ?? path}`,
    path,
    place,
    sessionId,
    bytes,
    addedAt: modifiedAt,
  }
}

export async function readDshLog(place: Place, from = 0) {
  const pieces: Blob[] = []
  for (let offset = from, size = Infinity; offset < size;) {
    const { data, bytes } = await callHost('logs.read', { place, offset })
    const piece = new Blob([fromBase64(data)])
    pieces.push(piece)
    offset += piece.size
    size = bytes
  }
  return new Blob(pieces)
}

const startsWith = async (file: Blob, start: Blob) =>
  new Uint8Array(await file.slice(0, start.size).arrayBuffer()).join() ===
  new Uint8Array(await start.arrayBuffer()).join()

/** Gives `known` itself if the file has not changed. */
export async function readGrownLog(place: Place, known: Blob) {
  const from = Math.max(0, known.size - OVERLAP_BYTES)
  const tail = await readDshLog(place, from)
  if (!(await startsWith(tail, known.slice(from)))) return readDshLog(place)
  return from + tail.size === known.size ? known : new Blob([known.slice(0, from), tail])
}

const images = new Map<string, Promise<NamedFile[]>>()

/** Named as in DSH's export. An image that is gone is left out, and so are those of a session that DSH cannot load. */
export async function imagesOfSession(sessionId: string) {
  const fetchImage = (attachmentId: string) =>
    callHost('logs.image', { sessionId, attachmentId }).then(
      ({ data, mediaType }) => [
        { name: `media/${attachmentId}.${mediaType.replace('image/', '')}`, file: new Blob([fromBase64(data)]) },
      ],
      // Another session may still have it.
      () => (images.delete(attachmentId), []),
    )
  const ids = await callHost('logs.images', { sessionId }).catch(() => [])
  for (const id of ids) if (!images.has(id)) images.set(id, fetchImage(id))
  return (await Promise.all(ids.flatMap((id) => images.get(id) ?? []))).flat()
}
