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

/** What is known of a file that came from the Host. Asking the Blob itself would wait for a busy page. */
interface Origin {
  /** Its last bytes. */
  tail: Uint8Array
  /** The same for a grown log as for the log that it grew from. */
  token: symbol
}
const origins = new WeakMap<Blob, Origin>()

/** Whether `file` is `earlier` with more bytes at its end. */
export const hasGrownFrom = (file: Blob, earlier = new Blob()) =>
  file.size > earlier.size && origins.has(file) && origins.get(file)?.token === origins.get(earlier)?.token

/** With `known`, an earlier reading of the same file, only new bytes are fetched. Without any, it gives `known` itself. */
export async function readDshLog(place: Place, known?: Blob): Promise<Blob> {
  const origin = known && origins.get(known)
  let [file, tail] = known && origin ? [known, origin.tail] : [new Blob(), new Uint8Array()]
  for (let size = Infinity; file.size < size;) {
    const { data, bytes } = await callHost('logs.read', { place, offset: file.size - tail.length })
    const piece = fromBase64(data)
    if (tail.some((byte, at) => byte !== piece[at])) return readDshLog(place)
    if (piece.length > tail.length) file = new Blob([file, piece.subarray(tail.length)])
    tail = piece.slice(-OVERLAP_BYTES)
    size = bytes
  }
  origins.set(file, { tail, token: origin?.token ?? Symbol() })
  return file
}

export async function readDshCopies(place: Place): Promise<NamedFile[]> {
  const places = await callHost('logs.copies', { place })
  return Promise.all(places.map(async (other) => ({ name: other.slice(1).join('/'), file: await readDshLog(other) })))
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
