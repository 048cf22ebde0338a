import { Refusal } from '../refusal.ts'
import { isBlank } from '../text/indentation.ts'

const HEREDOC = /^(?:apply_patch\s*)?<<-?\s*(['"]?)(\w+)\1$/

/** CRLF counts as LF only if every line ends in it. */
export const payloadLines = (payload: string) => payload.split(/(?<!\r)\n/.test(payload) ? '\n' : '\r\n')

const hasText = (line: string) => !isBlank(line)
const trimStart = (lines: string[]) => lines.slice(Math.max(0, lines.findIndex(hasText)))
const trim = (lines: string[]) => trimStart(lines.slice(0, lines.findLastIndex(hasText) + 1))

/** Takes off blank lines, a heredoc and the Begin and End markers. */
export function unwrap(input: string) {
  let lines = trim(payloadLines(input))
  const terminator = HEREDOC.exec(lines[0]?.trim() ?? '')?.[2]
  if (terminator) {
    if (lines.at(-1)?.trim() !== terminator) throw new Refusal('syntax', `The heredoc is not closed by ${terminator}.`)
    lines = trim(lines.slice(1, -1))
  }
  const begun = lines[0]?.trim() === '*** Begin Patch'
  const ended = lines.at(-1)?.trim() === '*** End Patch'
  return { lines: trimStart(lines.slice(begun ? 1 : 0, ended ? -1 : undefined)), begun, ended }
}
