// Private keys in PEM's and PuTTY's forms, line by line.
import type { Rule } from '../rule.ts'

const MAX_KEY_CHARS = 20_000
/** The end of a line of a key, which code may have put in quotes. */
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

export const PRIVATE_KEY: Rule = {
  name: 'private-key',
  cues: ['PRIVATE KEY', 'Private-Lines'],
  pattern: /(?<=(BEGIN|END) [A-Z\d ]{0,30})PRIVATE KEY(?: BLOCK)?|Private-Lines: \d+/y,
  read({ 0: marker, 1: side, index, input }, { report }) {
    const isEnd = side === 'END'
    const start = isEnd ? Math.max(0, index - MAX_KEY_CHARS) : index + marker.length
    const stretches = input
      .slice(start, isEnd ? index : start + MAX_KEY_CHARS)
      .split(/(?:BEGIN|END) [A-Z\d ]{0,30}(?:$|PRIVATE KEY)/)
    const parts = keyLines((stretches.at(isEnd ? -2 : 0) ?? '').replace(/-{4,5}/g, '\n'), isEnd)
    if (isEnd) parts.reverse()
    const [first = '', last = ''] = [parts[0], parts.at(-1)]
    const at = input.indexOf(first, start)
    const value = input.slice(at, input.indexOf(last, at) + last.length)
    if (parts.length) report({ kind: 'private-key', value, isSure: true, parts }, at)
  },
  hits: ['-----BEGIN EC PRIVATE KEY-----\n«MHcCAQEEIZk8qLw3Vn7Rt2Yx9Bc4M\nZq8x+w==»\n-----END EC PRIVATE KEY-----'],
  misses: ['if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(pem)'],
}
