// Private keys in PEM's and PuTTY's forms, line by line.
import type { Report } from './found.ts'
import type { Rule } from './rules.ts'

const KEY_MARKER = /(BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?|(Private-Lines): \d+/g
const MAX_KEY_CHARS = 20_000
/** The end of a line of a key, after whatever a tool put before it. */
const KEY_LINE = /(?<![A-Za-z\d+/=])([A-Za-z\d+/=]{4,})["',\\ +]*$/

/** The lines of a key that lead away from its marker. Either marker will do, because output is often cut. */
function keyLines(stretch: string, isBackwards: boolean) {
  const lines = stretch.split(/\r?\n|\\+n|(?<=[A-Za-z\d+/=]{64}) /)
  const found: string[] = []
  for (const line of isBackwards ? lines.reverse() : lines) {
    const body = KEY_LINE.exec(line.trim())?.[1] ?? ''
    const isHeading = /(Proc-Type|DEK-Info|Version|Comment): /.test(line)
    const isLastLine = isBackwards ? found.length === 0 : found.length > 0 && !/\p{L} \p{L}/u.test(line)
    if (!isHeading && (body.length >= 20 || (body && isLastLine))) found.push(body)
    else if (found.length && /[a-z]{2}/i.test(line)) break
  }
  return found.some((line) => line.length >= 20) ? found : []
}

function find(text: string, _places: number[], report: Report) {
  const markers = [...text.matchAll(KEY_MARKER)]
  for (const [at, { 0: marker, 1: side, index }] of markers.entries()) {
    const isEnd = side === 'END'
    const [previous, start] = [markers[at - 1], index + marker.length]
    if (isEnd && previous?.[1] === 'BEGIN') continue
    const stretch = isEnd
      ? text.slice(Math.max(previous?.index ?? 0, index - MAX_KEY_CHARS), index)
      : text.slice(start, Math.min(markers[at + 1]?.index ?? Infinity, start + MAX_KEY_CHARS))
    const parts = keyLines(stretch.replace(/-{4,5}/g, '\n'), isEnd)
    if (isEnd) parts.reverse()
    if (parts.length) report({ kind: 'private-key', value: parts.join('\n'), parts })
  }
}

export const PRIVATE_KEYS: Rule = { cues: ['PRIVATE KEY', 'Private-Lines'], find }
