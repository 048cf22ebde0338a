// Puts the attachments that came with a log into DSH's store. One that is missing would fail DSH's export of the
// session, and an image even every request.
import { type Attachment, mapAttachments, mediaFinder, type NamedFile } from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import type { ModelChoice } from '../protocol/shapes.ts'
import type { ReadLog } from './read-import.ts'

type Type = 'image' | 'file'

const keyOf = ({ attachmentId, name }: Attachment, type: Type) => JSON.stringify([type, attachmentId, name])

/** DSH may convert an image or clean a name, so the log takes the reference that it gives back. */
async function store(dsh: HostAdapter, attachment: Attachment, type: Type, file?: Blob) {
  if (await (type === 'image' ? dsh.readImage(attachment) : dsh.readFile(attachment))) return attachment
  if (!file) return undefined
  const { name, mediaType = 'image/png' } = attachment
  const data = new Uint8Array(await file.arrayBuffer())
  if (type === 'file') return dsh.saveFile?.(data, name)
  try {
    return (await dsh.saveImages([{ data, mediaType, name }]))[0]
  } catch (error) {
    if (!(error instanceof HostRefusal)) throw error
    return undefined
  }
}

/** Gives the change that the logs need, if any. What cannot be had becomes a note. */
export async function storeAttachments(dsh: HostAdapter, logs: ReadLog[], media: NamedFile[], model: ModelChoice) {
  const all = new Map(logs.flatMap((log) => log.attachments).map((each) => [keyOf(each.attachment, each.type), each]))
  const takesImages = all.size > 0 && (await dsh.acceptsImages(model))
  const find = mediaFinder(media)
  const changed = new Map<string, Attachment | undefined>()
  for (const [key, { attachment, type }] of all) {
    const isUsable = type === 'file' || takesImages
    const stored = isUsable ? await store(dsh, attachment, type, find(attachment.attachmentId)) : undefined
    if (stored !== attachment) changed.set(key, stored)
  }
  if (!changed.size) return undefined
  return mapAttachments(
    (attachment, type) => (changed.has(keyOf(attachment, type)) ? changed.get(keyOf(attachment, type)) : attachment),
    'is not available here',
  )
}
