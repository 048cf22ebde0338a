// DSH's export zip: a main log, its subagents' logs, and attachments.
import { Zip, ZipDeflate, ZipPassThrough } from 'fflate'
import type { Bundle, NamedFile } from '../api/types.ts'
import { Refused } from '../refused.ts'
import { MAX_DECODED_BYTES } from '../limits.ts'
import { hasAt, readRange, slicesOf } from './bytes.ts'
import { isWebPage, mediaOfPage, PAGE_HEAD_BYTES } from './page.ts'
import { Spool } from './store.ts'

export const ZIP_MAGIC = [0x50, 0x4b, 0x03, 0x04]
const ATTACHMENT_PATH = /(^|\/)(media|files)\//
const LOG_PATH = /\.jsonl(\.\w+)?$/

export async function openArchive(archive: Blob): Promise<Bundle> {
  if (archive.size > MAX_DECODED_BYTES) throw new Refused('too-large')
  const { filesOfZip } = await import('./zip-reader.ts')
  const files = await filesOfZip(archive)
  const media = files.filter(({ name }) => ATTACHMENT_PATH.test(name))
  const logs = files.filter(({ name }) => LOG_PATH.test(name) && !ATTACHMENT_PATH.test(name))
  if (logs.length === 0) throw new Refused('bad-archive', { reason: 'it holds no session log' })
  return { logs: logs.sort((a, b) => a.name.split('/').length - b.name.split('/').length), media, imported: true }
}

/** A shared page stays whole, so that whoever repairs it later still knows where the log came from. */
export async function bundleOf(picked: NamedFile): Promise<Bundle> {
  const head = await readRange(picked.file, 0, PAGE_HEAD_BYTES)
  if (isWebPage(head)) return { logs: [picked], media: await mediaOfPage(picked.file), imported: true }
  return hasAt(head, ZIP_MAGIC) ? openArchive(picked.file) : { logs: [picked], media: [] }
}

/**
 * `name` is each file's path in the archive. Logs are deflated; attachments are mostly compressed already. This
 * library writes twice as fast as the one that reads, but cannot read a zip without holding all of it.
 */
export async function writeArchive(files: Iterable<{ name: string; content: AsyncIterable<Uint8Array> | Blob }>) {
  const spool = new Spool()
  const archive = new Zip((error, bytes) => {
    if (error) throw error
    spool.write(bytes)
  })
  for (const { name, content } of files) {
    const entry = content instanceof Blob ? new ZipPassThrough(name) : new ZipDeflate(name, { level: 1 })
    archive.add(entry)
    for await (const bytes of content instanceof Blob ? slicesOf(content) : content) entry.push(bytes)
    entry.push(new Uint8Array(), true)
  }
  archive.end()
  return spool.take()
}
