// Decides which attachments go along. Text is masked, an image is searched, and any other file stays behind.
import type { Attachment, NamedFile } from '../api/types.ts'
import { type Bytes, encodeText, readRange } from '../container/bytes.ts'
import { sha256OfBytes } from '../container/digest.ts'
import { MIB } from '../limits.ts'
import type { Scanner } from './secrets/detector.ts'
import type { Masker } from './secrets/masker.ts'

const MAX_BYTES = 64 * MIB
const IMAGE_SIGNS = { png: /^\x89PNG/, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF[^]{4}WEBP/ }
export type ImageType = keyof typeof IMAGE_SIGNS

/** `text` is a text file's content, or the readable stretches of an image, such as its comments. */
export interface Loaded {
  file: Blob
  text: string
  image?: ImageType
  digest: string
}

export interface SharedAttachment extends NamedFile {
  attachment: Attachment
  image?: ImageType
  /** A text file's masked content, for the reader. */
  text: string
}

const digestOf = (attachmentId: string) => attachmentId.slice(attachmentId.lastIndexOf(':') + 1)

/** An export keeps `media/<id>.<ext>` and `files/<2 hex>/<digest>/<name>`. */
export function mediaFinder(media: NamedFile[]) {
  const byNamePart = new Map(
    media.flatMap(({ name, file }) => name.split(/[/:._]/).map((part) => [part, file] as const)),
  )
  return (attachmentId: string) => byNamePart.get(digestOf(attachmentId))
}

function textOf(bytes: Bytes) {
  try {
    return bytes.includes(0) ? undefined : new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes)
  } catch {
    return undefined
  }
}

export async function loadAttachment(file: Blob, detector: Scanner, name?: string): Promise<Loaded | undefined> {
  if (file.size > MAX_BYTES) return undefined
  const bytes = await readRange(file, 0, file.size)
  const start = String.fromCharCode(...bytes.subarray(0, 12))
  const image = (Object.keys(IMAGE_SIGNS) as ImageType[]).find((type) => IMAGE_SIGNS[type].test(start))
  const text = image ? (new TextDecoder('latin1').decode(bytes).match(/[ -~]{16,}/g) ?? []).join('\n') : textOf(bytes)
  if (text === undefined) return undefined
  // Chance and an image's own ids look random, and would keep most images back.
  if (image) detector.scanForSure(text)
  else detector.scan(text, undefined, name)
  return { file, text, image, digest: sha256OfBytes(bytes) }
}

/** The attachment as it is shared. A masked file gets the id of its new content, by which DSH checks it. */
export function shareAttachment(attachment: Attachment, loaded: Loaded, masker: Masker): SharedAttachment | undefined {
  const { text, image } = loaded
  const masked = masker.mask(text)
  if (image && masked !== text) return undefined
  const bytes = masked === text ? undefined : encodeText(masked)
  const [content, digest] = bytes ? [new Blob([bytes]), sha256OfBytes(bytes)] : [loaded.file, loaded.digest]
  const attachmentId = `sha256:${digest}`
  // Only the masked name, and nothing in it that a path could act on.
  const fileName =
    masker
      .mask(attachment.name ?? '')
      .replace(/[^\p{L}\p{N}.[\]_ -]|^\./gu, '_')
      .slice(-120) || 'file'
  const name = image
    ? `media/${attachmentId}.${image === 'jpeg' ? 'jpg' : image}`
    : `files/${digest.slice(0, 2)}/${digest}/${fileName}`
  return {
    name,
    file: content,
    image,
    text: image ? '' : masked,
    attachment: { ...attachment, attachmentId, bytes: content.size },
  }
}
