// Takes off what models put around a patch. Only lines that cannot be part of one are dropped.
import { isBlank } from '../text/indentation.ts'
import { syntax } from './arguments.ts'

const HEREDOC = /^(?:(?:apply_patch|git apply|patch)\b[^<]*)?<<-?\s*(['"]?)(\w+)\1$/
const TAG = /^<([a-z_]+)>$/i
const BEGIN = /^\*\*\* Begin Patch(?: \*\*\*)?$/
const END = /^\*\*\* End Patch(?: \*\*\*)?$/
export const FENCE = /^(?:`{3,}|~{3,})[\w +.-]*\r?$/

/** CRLF counts as LF only if every line ends in it. */
export const payloadLines = (payload: string) => payload.split(/(?<!\r)\n/.test(payload) ? '\n' : '\r\n')

/** A patch that is one line, with `\n` after a marker, was escaped once too often. */
function unescaped(payload: string): string {
  if (payload.trim().includes('\n') || !/^(?:\*\*\* |@@|--- |diff |```|\[).*\\n|^[^ +-]*<<< SEARCH\\n/.test(payload))
    return payload
  try {
    return JSON.parse(`"${payload.trim().replace(/\\.|"/g, (part) => (part === '"' ? '\\"' : part))}"`) as string
  } catch {
    throw syntax('The patch is one line with "\\n" in it. Send it with real line breaks.')
  }
}

/** A line of spaces can be a row of context, so only a caller that knows better drops those. */
function trim(lines: string[], isFiller: (line: string) => boolean) {
  const isKept = (line: string) => !isFiller(line)
  return lines.slice(Math.max(0, lines.findIndex(isKept)), lines.findLastIndex(isKept) + 1)
}

/** The line that has to close what this one opens. */
function closerOf(line: string): string | undefined {
  const tag = TAG.exec(line)?.[1]
  return tag ? `</${tag}>` : HEREDOC.exec(line)?.[2]
}

/** What the fences hold. No row starts with a fence, but the text of a SEARCH block may, and is never passed here. */
function fenced(lines: string[]): string[] {
  const held: string[] = []
  let fences = 0
  for (const line of lines) {
    if (FENCE.test(line)) fences++
    else if (fences % 2) held.push(line)
  }
  if (fences % 2) throw syntax('A code fence is not closed, so the patch may have been cut off. Send the whole patch.')
  return held
}

const isPatchLine = (line: string) => /^(?:[-+]\S|[-+] {2}|@@|\*\*\* |\[.+#|--- |\+\+\+ |diff )/.test(line)

/** The patch's own lines, without empty lines, a heredoc, a tag or code fences around them. */
export function unwrap(payload: string, keepsFences: (lines: string[]) => boolean): string[] {
  let lines = trim(payloadLines(unescaped(payload).replace(/^\uFEFF/, '')), (line) => line === '')
  for (;;) {
    const solid = trim(lines, isBlank)
    const closer = closerOf(solid[0]?.trim() ?? '')
    const firstFence = lines.findIndex((line) => FENCE.test(line))
    if (closer && lines[0]?.[0] !== ' ') {
      if (solid.at(-1)?.trim() !== closer) throw syntax(`The patch is not closed by ${closer}.`)
      lines = solid.slice(1, -1)
    } else if (firstFence >= 0 && !keepsFences(lines)) {
      const held = fenced(lines)
      // Words around the fences are dropped, but never a part of the patch.
      if (held.filter(isPatchLine).length < lines.filter(isPatchLine).length) return lines
      lines = held
    } else return lines
    lines = trim(lines, (line) => line === '')
  }
}

/** Takes off the Begin and End markers, of several envelopes too, and any words before the first and after the last. */
export function openEnvelope(wrapped: string[]) {
  const all = trim(wrapped, isBlank)
  const isWords = (lines: string[]) => !lines.some((line) => /^\s*[-+]/.test(line) || isPatchLine(line))
  const begin = all.findIndex((line) => BEGIN.test(line.trim()))
  const end = all.findLastIndex((line) => END.test(line.trim()))
  const begun = begin >= 0 && isWords(all.slice(0, begin))
  // Further in, a marker that is indented is a row of context.
  const ended = end >= 0 && (end === all.length - 1 || (END.test(all[end] ?? '') && isWords(all.slice(end + 1))))
  const lines = all
    .slice(begun ? begin + 1 : 0, ended ? end : undefined)
    .filter((line) => !BEGIN.test(line.trimEnd()) && !END.test(line.trimEnd()))
  return {
    lines: lines.slice(
      Math.max(
        0,
        lines.findIndex((line) => !isBlank(line)),
      ),
    ),
    begun,
    ended,
  }
}
