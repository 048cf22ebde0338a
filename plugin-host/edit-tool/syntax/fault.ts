/** A syntax error, by offsets in the text. */
export interface Fault {
  at: number
  message: string
  /** What the parser could not make sense of. Another error in there would go unseen. */
  blind: { from: number; to: number }
  /** What the parser may have taken for an error here, such as "a macro". The call is not blamed for it. */
  doubt?: string
}

/** For a parser that stops at its first error. */
export const stoppedAt = (at: number, message: string): Fault => ({ at, message, blind: { from: at, to: Infinity } })

const REACH = 500

/**
 * Where the cause of a fault may lie: its lines, the line above unless that ends a statement, and the first character
 * below.
 */
export function linesAround(code: string, { at, blind: { from, to } }: Fault): string {
  const [start, end] = [Math.max(from, at - REACH), Math.min(to, at + REACH)]
  const before = code.slice(Math.max(0, start - REACH), start)
  const above = before.slice(0, before.lastIndexOf('\n') + 1).trimEnd()
  const first = (/[;{}]$/.test(above) ? before : above).lastIndexOf('\n') + 1
  return before.slice(first) + code.slice(start, end) + (/^.*\s*.?/.exec(code.slice(end, end + REACH))?.[0] ?? '')
}
