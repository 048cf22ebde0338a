// Takes off what other tools put around a log, going by content and never by name.
import { Gunzip } from 'fflate'
import { Refused } from '../refused.ts'
import { KIB, MAX_DECODED_BYTES, MIB } from '../limits.ts'
import { openArchive, ZIP_MAGIC } from './archive.ts'
import { type Bytes, hasAt, readRange, slicesOf } from './bytes.ts'
import { frameAt, MAGIC } from './frames.ts'
import { isWebPage, logOfPage } from './page.ts'
import { decodeBlocks } from './salvage.ts'
import { scanPieces } from './scan.ts'
import { spooled } from './store.ts'
import { hasWrappedLines, joinLines } from './wrapped-lines.ts'

const MAX_WRAPPERS = 4
const HEAD_BYTES = 132 * KIB
/** Real logs shrink 3 to 30 times. Below that size, any ratio is harmless. */
const [MAX_GZIP_RATIO, HARMLESS_BYTES] = [200, 32 * MIB]

interface Wrapper {
  name: string
  magic: number[]
  open: (file: Blob) => Promise<Blob>
}

const ascii = (text: string) => Array.from(text, (char) => char.charCodeAt(0))
const OTHER_FORMATS = {
  JPEG: [0xff, 0xd8, 0xff],
  PNG: ascii('\x89PNG'),
  GIF: ascii('GIF8'),
  'WebP, WAV or AVI': ascii('RIFF'),
  PDF: ascii('%PDF-'),
  SQLite: ascii('SQLite format'),
}

/** A file that breaks off still gives what came before. */
async function* gunzip(file: Blob) {
  const parts: Uint8Array[] = []
  const inflater = new Gunzip((part) => parts.push(part))
  let [read, size] = [0, 0]
  for await (const slice of slicesOf(file)) {
    // In small steps, so that a file which would fill the memory shows it early.
    for (let at = 0; at < slice.length; at += 16 * KIB, read += 16 * KIB) {
      try {
        inflater.push(slice.subarray(at, at + 16 * KIB))
      } catch (error) {
        if (size === 0 && parts.length === 0) throw new Refused('bad-archive', { reason: String(error) })
        return yield* parts
      }
      size += parts.reduce((sum, { length }) => sum + length, 0)
      if (size > MAX_DECODED_BYTES) throw new Refused('too-large')
      if (size > Math.max(HARMLESS_BYTES, MAX_GZIP_RATIO * read))
        throw new Refused('gzip-bomb', { ratio: MAX_GZIP_RATIO })
      yield* parts.splice(0)
    }
  }
}

async function* decoded(file: Blob, encoding: string) {
  const decoder = new TextDecoder(encoding)
  for await (const slice of slicesOf(file)) yield decoder.decode(slice, { stream: true })
}

const utf16 = (encoding: string, magic: number[]): Wrapper => ({
  name: 'UTF-16',
  magic,
  open: (file) => spooled(decoded(file, encoding)),
})

async function* innerFile(file: Blob) {
  for await (const { text } of scanPieces(file, { isBinary: true })) yield text
}

const SECOND_ZSTD: Wrapper = { name: 'zstd', magic: MAGIC, open: (file) => spooled(innerFile(file)) }

const WRAPPERS: Wrapper[] = [
  { name: 'gzip', magic: [0x1f, 0x8b, 0x08], open: (file) => spooled(gunzip(file)) },
  { name: 'zip', magic: ZIP_MAGIC, open: async (file) => (await openArchive(file)).logs[0]?.file ?? new Blob([]) },
  utf16('utf-16le', [0xff, 0xfe]),
  utf16('utf-16be', [0xfe, 0xff]),
]

const PAGE: Wrapper = { name: 'HTML', magic: [], open: logOfPage }

export const LINE_WRAP: Wrapper = { name: 'line wrap', magic: [], open: (file) => spooled(joinLines(file)) }

function wrapperOf(head: Bytes) {
  if (hasWrappedLines(head)) return LINE_WRAP
  if (isWebPage(head)) return PAGE
  const startsWith = (bytes: Bytes, wrappers: Wrapper[]) => wrappers.find(({ magic }) => hasAt(bytes, magic))
  const inner = decodeBlocks(head, frameAt(head, 0).blocks.slice(0, 1))
  return inner && startsWith(inner, [SECOND_ZSTD, ...WRAPPERS]) ? SECOND_ZSTD : startsWith(head, WRAPPERS)
}

export interface Unwrapped {
  /** Frames or UTF-8 text. */
  file: Blob
  /** The names of the wrappers that DSH would trip over. */
  wrappers: string[]
  /** How the log was handed over. Neither way is damage. */
  cameAs?: 'zip' | 'page'
}

export async function unwrap(file: Blob): Promise<Unwrapped> {
  const wrappers: string[] = []
  let cameAs: Unwrapped['cameAs']
  for (let depth = 0; depth <= MAX_WRAPPERS; depth++) {
    if (file.size === 0) throw new Refused('empty')
    if (file.size > MAX_DECODED_BYTES) throw new Refused('too-large')
    const head = await readRange(file, 0, HEAD_BYTES)
    const [format] = Object.entries(OTHER_FORMATS).find(([, magic]) => hasAt(head, magic)) ?? []
    if (format) throw new Refused('other-format', { format })
    const wrapper = wrapperOf(head)
    if (!wrapper) return { file, wrappers, cameAs }
    if (wrapper === PAGE) cameAs = 'page'
    else if (wrapper.magic === ZIP_MAGIC) cameAs ??= 'zip'
    else wrappers.push(wrapper.name)
    file = await wrapper.open(file)
  }
  throw new Refused('too-deep', { limit: MAX_WRAPPERS })
}
