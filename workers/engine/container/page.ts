// The log and the attachments inside a shared page. docs/stored-formats.md describes the format.
import { toBase64 } from '@exodus/bytes/base64.js'
import type { NamedFile } from '../api/types.ts'
import { Refused } from '../refused.ts'
import { KIB, MAX_DECODED_BYTES } from '../limits.ts'
import { base64DigitsOf, decodeBase64Digits } from './base64.ts'
import { type Bytes, decodeText, encodeText, find, readRange, slicesOf } from './bytes.ts'
import { join, Spool, spooled } from './store.ts'

const PAGE_VERSION = 1
const LOG_TYPE = 'application/x-message-forge-log'
export const PAGE_HEAD_BYTES = KIB
/** Whole groups of three bytes, so that the lines join into one Base64 text. */
const LINE_BYTES = 48 * KIB
const WINDOW_BYTES = 32 * LINE_BYTES
const TAG_BYTES = 2 * KIB
/** Text from a log cannot spell these, because its `<` and `"` are escaped. */
const [SCRIPT_TAG, ATTACHMENT_NAME] = [encodeText('<script'), encodeText('-attachment="')]
const [QUOTE, TAG_START] = [encodeText('"'), encodeText('<')]

/** A browser that saves a page again puts a comment first. */
export const isWebPage = (head: Bytes) =>
  /^\ufeff?\s*<(!doctype html|html|!--)/i.test(decodeText(head.subarray(0, 200)))

export async function* base64Of(file: Blob, lineEnd = '') {
  for await (const bytes of slicesOf(file, WINDOW_BYTES))
    for (let at = 0; at < bytes.length; at += LINE_BYTES) yield toBase64(bytes.subarray(at, at + LINE_BYTES)) + lineEnd
}

export const embeddedLog = async (log: Blob) =>
  join([
    `<script type="${LOG_TYPE}" data-version="${PAGE_VERSION}">\n`,
    await spooled(base64Of(log, '\n')),
    '</script>\n',
  ])

/** The places of `pattern`, with only a window of the page in memory. */
async function* placesOf(page: Blob, pattern: Bytes, from = 0) {
  if (page.size > MAX_DECODED_BYTES) throw new Refused('too-large')
  for (let start = from; start < page.size; start += WINDOW_BYTES) {
    const window = await readRange(page, start, start + WINDOW_BYTES + pattern.length - 1)
    for (let at = find(window, pattern); at < window.length; at = find(window, pattern, at + 1)) yield start + at
  }
}

/** Decodes the Base64 text from `start` up to the next `end` sign. */
async function decodeUpTo(page: Blob, start: number, end: Bytes) {
  const next = await placesOf(page, end, start).next()
  const stop = next.done ? page.size : next.value
  const spool = new Spool()
  let rest = ''
  for await (const bytes of slicesOf(page.slice(start, stop), WINDOW_BYTES)) {
    const digits = rest + base64DigitsOf(decodeText(bytes))
    const whole = digits.length - (digits.length % 4)
    await spool.put(decodeBase64Digits(digits.slice(0, whole)))
    rest = digits.slice(whole)
  }
  spool.write(decodeBase64Digits(rest))
  return spool.take()
}

const tagAt = async (page: Blob, at: number) => decodeText(await readRange(page, at, at + TAG_BYTES))

export async function logOfPage(page: Blob) {
  for await (const at of placesOf(page, SCRIPT_TAG)) {
    const tag = /^[ -=?-~\s]*>/.exec(await tagAt(page, at))?.[0]
    if (!tag?.includes(LOG_TYPE)) continue
    const version = Number(/data-version=["']?(\d+)/.exec(tag)?.[1] ?? PAGE_VERSION)
    if (version > PAGE_VERSION) throw new Refused('newer-page', { version })
    return decodeUpTo(page, at + tag.length, TAG_START)
  }
  throw new Refused('bad-page')
}

export async function mediaOfPage(page: Blob) {
  const media: NamedFile[] = []
  for await (const at of placesOf(page, ATTACHMENT_NAME)) {
    const [opening, name] =
      /^-attachment="([^"]+)"\s+(?:src|href)="data:[\w/-]+;base64,/.exec(await tagAt(page, at)) ?? []
    if (opening && name) media.push({ name, file: await decodeUpTo(page, at + encodeText(opening).length, QUOTE) })
  }
  return media
}
