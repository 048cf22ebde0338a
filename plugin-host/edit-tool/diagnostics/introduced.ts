import type { Revision } from '../text/revision.ts'

export interface Problem {
  /** In `read`'s lines, from 0. */
  line: number
  column: number
  isError: boolean
  /** The code and the message. */
  text: string
}

export interface Findings {
  introduced: Problem[]
  older: number
}

/**
 * Tells the new problems from those that were there. A problem is old if it stood on the same line, wherever that
 * line is now. Failing that, it is old if its twin has gone from somewhere else, as when code is moved or reworded.
 */
export function compare(revision: Revision, before: readonly Problem[], after: readonly Problem[]): Findings {
  const unclaimed = new Map<string, number>()
  const count = (key: string, change: number) => unclaimed.set(key, (unclaimed.get(key) ?? 0) + change)
  const claim = (key: string) => Boolean(unclaimed.get(key)) && count(key, -1)
  for (const { line, text } of before) {
    count(`${line} ${text}`, 1)
    count(`any ${text}`, 1)
  }
  const elsewhere = after.filter(
    ({ line, text }) => !(claim(`${revision.originOf(line) ?? 'new'} ${text}`) && claim(`any ${text}`)),
  )
  const isOnNewLine = (line: number) => revision.originOf(line) === undefined
  const introduced = elsewhere.filter(({ line, text }) => !(isOnNewLine(line) && claim(`any ${text}`)))
  return { introduced, older: after.length - introduced.length }
}
