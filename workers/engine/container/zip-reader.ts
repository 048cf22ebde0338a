// Inflates a zip's entries into the store. Loaded only when a zip is opened.
import { BlobReader, type FileEntry, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js'
import type { NamedFile } from '../api/types.ts'
import { Refused } from '../refused.ts'
import { MAX_DECODED_BYTES } from '../limits.ts'
import { Spool } from './store.ts'

/** What macOS adds when it zips a folder. */
const CLUTTER_PATH = /(^|\/)(__MACOSX\/|\.)/
/** No name is ever used as a path. An entry that outgrows its declared size fails. */
const OPTIONS = { useWebWorkers: false, strictness: 'tolerant' } as const

function refuse(error: unknown): never {
  // The store's failures, such as a full disk, are not the archive's.
  if (error instanceof DOMException || (error instanceof Error && 'syscall' in error)) throw error
  throw new Refused('bad-archive', { reason: error instanceof Error ? error.message : String(error) })
}

export async function filesOfZip(archive: Blob) {
  const listed = await new ZipReader(new BlobReader(archive), OPTIONS).getEntries().catch(refuse)
  const entries = listed.filter((entry): entry is FileEntry => !entry.directory && !CLUTTER_PATH.test(entry.filename))
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MAX_DECODED_BYTES)
    throw new Refused('too-large')
  const files: NamedFile[] = []
  const spool = new Spool()
  for (const entry of entries) {
    await entry.getData(new WritableStream({ write: spool.put })).catch(refuse)
    files.push({ name: entry.filename, file: await spool.take() })
  }
  return files
}
