// Logs in DSH's sessions folder, read through the Host.
import { fromBase64 } from '@exodus/bytes/base64.js'
import type { LogFile, Place, StoredAttachment } from '../../plugin-host/protocol/logs.ts'
import type { NamedFile } from '../../workers/engine/api/types.ts'
import { callHost } from './host.ts'
import { ENTRY_VERSION, type LogEntry } from './log-storage.ts'

/** Read again with what is new, to tell a file that has grown from one that DSH has cut and continued. */
const OVERLAP_BYTES = 64

export const logIdOfSession = (sessionId: string) => `dsh:${sessionId}`

/** Its id is stable, so that staged edits find their session again. */
export function entryOfLog({ place, sessionId, bytes, modifiedAt }: LogFile): LogEntry {
  const path = place.join('/')
  return {
    version: ENTRY_VERSION,
    id: logIdOfSession(sessionId ?? path),
    path,
    place,
    sessionId,
    bytes,
    addedAt: modifiedAt,
  }
}

export async function entryOfSession(sessionId: string) {
  const [file] = await callHost('logs.list', { sessionId })
  return file && entryOfLog(file)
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

export async function readDshCopies(place: Place): Promise<NamedFile[]> {
  const places = await callHost('logs.copies', { place })
  return Promise.all(places.map(async (other) => ({ name: other.slice(1).join('/'), file: await readDshLog(other) })))
}

const startsWith = async (file: Blob, start: Blob) =>
  new Uint8Array(await file.slice(0, start.size).arrayBuffer()).join() ===
  new Uint8Array(await start.arrayBuffer()).join()

/** A grown log has the same token as the log that it grew from. */
const tokens = new WeakMap<Blob, symbol>()

/** Whether `file` is `earlier` with more bytes at its end. */
export const hasGrownFrom = (file: Blob, earlier = new Blob()) =>
  file.size > earlier.size && tokens.has(file) && tokens.get(file) === tokens.get(earlier)

/** Gives `known` itself if the file has not changed. */
export async function readGrownLog(place: Place, known: Blob) {
  const from = Math.max(0, known.size - OVERLAP_BYTES)
  const tail = await readDshLog(place, from)
  if (!(await startsWith(tail, known.slice(from)))) return readDshLog(place)
  if (from + tail.size === known.size) return known
  const grown = new Blob([known, tail.slice(known.size - from)])
  const token = tokens.get(known) ?? Symbol()
  tokens.set(known, token).set(grown, token)
  return grown
}

/** A share takes none that is larger. */
const MAX_ATTACHMENT_BYTES = 64 * 1024 * 1024
const fetched = new Map<string, Promise<NamedFile[]>>()

async function fetchAttachment({ sessionId, type, attachment }: StoredAttachment) {
  const { attachmentId, name = 'file', mediaType = '' } = attachment
  const { data } = await callHost('turn.attachment', { sessionId, attachmentId })
  const digest = attachmentId.replace('sha256:', '')
  const path =
    type === 'image'
      ? `media/${attachmentId}.${mediaType.replace('image/', '')}`
      : `files/${digest.slice(0, 2)}/${digest}/${name}`
  return [{ name: path, file: new Blob([fromBase64(data)]) }]
}

/** Named as in DSH's export. What is gone is left out, and so is all of a session that DSH cannot load. */
export async function mediaOfSession(sessionId: string, onlyId?: string) {
  const all = await callHost('logs.attachments', { sessionId }).catch(() => [])
  const files = all.flatMap((each) => {
    const id = each.attachment.attachmentId
    if ((onlyId && id !== onlyId) || (each.attachment.bytes ?? 0) > MAX_ATTACHMENT_BYTES) return []
    // Another session may still have what this one has lost.
    const file = fetched.get(id) ?? fetchAttachment(each).catch(() => (fetched.delete(id), []))
    fetched.set(id, file)
    return file
  })
  return (await Promise.all(files)).flat()
}
