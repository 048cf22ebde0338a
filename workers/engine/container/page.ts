// The log and the attachments inside a shared page. docs/sharing.md describes the format.
import type { NamedFile } from '../api/types.ts'
import { KIB, MAX_DECODED_BYTES, Refused } from '../limits.ts'
import { type Bytes, decodeText, encodeText, find, fromBase64, readRange, slicesOf, toBase64 } from './bytes.ts'

const PAGE_VERSION = 1
const LOG_TYPE = 'application/x-message-forge-log'
export const PAGE_HEAD_BYTES = KIB
/** Whole groups of three bytes, so that the lines join into one Base64 text. */
const LINE_BYTES = 48 * KIB
const TAG_BYTES = 2 * KIB
/** Text from a log cannot spell these, because its `<` and `"` are escaped. */
const [SCRIPT_TAG, ATTACHMENT_NAME] = [encodeText('<script'), encodeText('data-attachment="')]
const [QUOTE, LINE_END, TAG_START] = [encodeText('"'), encodeText('\n'), encodeText('<')]

/** A browser that saves a page again puts a comment first. */
export const isWebPage = (head: Bytes) =>
  /^\ufeff?\s*<(!doctype html|html|!--)/i.test(decodeText(head.subarray(0, 200)))

export async function base64Of(file: Blob, lineEnd = '') {
  const lines: Blob[] = []
  for await (const bytes of slicesOf(file, LINE_BYTES)) lines.push(new Blob([toBase64(bytes), lineEnd]))
  return new Blob(lines)
}

export const embeddedLog = async (log: Blob) =>
  new Blob([`<script type="${LOG_TYPE}" data-version="${PAGE_VERSION}">\n`, await base64Of(log, '\n'), '</script>\n'])

async function readPage(page: Blob) {
  if (page.size > MAX_DECODED_BYTES) throw new Refused('too-large')
  return readRange(page, 0, page.size)
}

export async function logOfPage(page: Blob) {
  const bytes = await readPage(page)
  for (let at = find(bytes, SCRIPT_TAG); at < bytes.length; at = find(bytes, SCRIPT_TAG, at + 1)) {
    const tag = /^[ -=?-~\s]*>/.exec(decodeText(bytes.subarray(at, at + TAG_BYTES)))?.[0]
    if (!tag?.includes(LOG_TYPE)) continue
    const version = Number(/data-version=["']?(\d+)/.exec(tag)?.[1] ?? PAGE_VERSION)
    if (version > PAGE_VERSION) throw new Refused('newer-page', { version })
    const encoded = bytes.subarray(at + tag.length, find(bytes, TAG_START, at + 1))
    const parts: Blob[] = []
    for (let start = 0, end; start < encoded.length; start = end) {
      end = find(encoded, LINE_END, start + LINE_BYTES)
      parts.push(new Blob([fromBase64(decodeText(encoded.subarray(start, end)))]))
    }
    return new Blob(parts)
  }
  throw new Refused('bad-page')
}

export async function mediaOfPage(page: Blob) {
  const bytes = await readPage(page)
  const media: NamedFile[] = []
  for (let at = find(bytes, ATTACHMENT_NAME); at < bytes.length; at = find(bytes, ATTACHMENT_NAME, at + 1)) {
    const start = decodeText(bytes.subarray(at, at + TAG_BYTES))
    const [opening, name] = /^data-attachment="([^"]+)"\s+(?:src|href)="data:[\w/-]+;base64,/.exec(start) ?? []
    if (!opening || !name) continue
    const from = at + encodeText(opening).length
    media.push({ name, file: new Blob([fromBase64(decodeText(bytes.subarray(from, find(bytes, QUOTE, from))))]) })
  }
  return media
}
