// Takes off what other tools put around a log, going by content and never by name.
import { KIB, MAX_DECODED_BYTES, Refused } from '../limits.ts'
import { scanOnAnyCore } from '../second-core.ts'
import { openArchive, ZIP_MAGIC } from './archive.ts'
import { type Bytes, hasAt, readRange } from './bytes.ts'
import { frameAt, MAGIC } from './frames.ts'
import { isWebPage, logOfPage } from './page.ts'
import { decodeBlocks } from './salvage.ts'
import { spooled } from './store.ts'

const MAX_WRAPPERS = 4
const HEAD_BYTES = 132 * KIB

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

/** A stream that breaks off, as a cut gzip file does, still gives what came before. */
async function* partsOf(stream: ReadableStream<Uint8Array>) {
  const reader = stream.getReader()
  let size = 0
  function endUnlessNothingCame(error: unknown) {
    if (size === 0) throw new Refused('bad-archive', { reason: String(error) })
    return undefined
  }
  for (let bytes; (bytes = await reader.read().then(({ value }) => value, endUnlessNothingCame));) {
    if ((size += bytes.length) > MAX_DECODED_BYTES) throw new Refused('too-large')
    yield bytes
  }
}

export async function* textOf(frames: Blob, onProgress?: (fraction: number) => void) {
  for await (const { piece, text } of scanOnAnyCore(frames, false)) {
    onProgress?.(piece.end / frames.size)
    yield text
  }
}

const utf16 = (encoding: string, magic: number[]): Wrapper => ({
  name: 'UTF-16',
  magic,
  open: (file) =>
    spooled(partsOf(file.stream().pipeThrough(new TextDecoderStream(encoding)).pipeThrough(new TextEncoderStream()))),
})

const SECOND_ZSTD: Wrapper = { name: 'zstd', magic: MAGIC, open: (file) => spooled(textOf(file)) }

const WRAPPERS: Wrapper[] = [
  {
    name: 'gzip',
    magic: [0x1f, 0x8b, 0x08],
    open: (file) => spooled(partsOf(file.stream().pipeThrough(new DecompressionStream('gzip')))),
  },
  { name: 'zip', magic: ZIP_MAGIC, open: async (file) => (await openArchive(file)).logs[0]?.file ?? new Blob([]) },
  utf16('utf-16le', [0xff, 0xfe]),
  utf16('utf-16be', [0xfe, 0xff]),
]

const PAGE: Wrapper = { name: 'HTML', magic: [], open: logOfPage }

function wrapperOf(head: Bytes) {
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
  carrier?: 'zip' | 'page'
}

export async function unwrap(file: Blob): Promise<Unwrapped> {
  const wrappers: string[] = []
  let carrier: Unwrapped['carrier']
  for (let depth = 0; depth <= MAX_WRAPPERS; depth++) {
    if (file.size === 0) throw new Refused('empty')
    if (file.size > MAX_DECODED_BYTES) throw new Refused('too-large')
    const head = await readRange(file, 0, HEAD_BYTES)
    const [format] = Object.entries(OTHER_FORMATS).find(([, magic]) => hasAt(head, magic)) ?? []
    if (format) throw new Refused('other-format', { format })
    const wrapper = wrapperOf(head)
    if (!wrapper) return { file, wrappers, carrier }
    if (wrapper === PAGE) carrier = 'page'
    else if (wrapper.magic === ZIP_MAGIC) carrier ??= 'zip'
    else wrappers.push(wrapper.name)
    file = await wrapper.open(file)
  }
  throw new Refused('too-deep', { limit: MAX_WRAPPERS })
}
