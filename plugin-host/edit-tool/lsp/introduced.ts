import type { Diagnostic } from 'vscode-languageserver-protocol'
import type { Revision } from '../text/revision.ts'
import type { Text } from '../text/text.ts'
import { Positions } from './positions.ts'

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

function toProblems(text: Text, diagnostics: readonly Diagnostic[]): Problem[] {
  const positions = new Positions(text)
  return diagnostics.map(({ range, severity, source, code, message }) => {
    const label = code === undefined ? '' : `${source === 'ts' ? 'TS' : ''}${code} `
    const words = typeof message === 'string' ? message : message.value
    return { ...positions.locate(range.start), isError: severity !== 2, text: label + words.replace(/\s+/g, ' ') }
  })
}

/**
 * Tells the new problems from those that were there. A problem is old if it stood on the same line, wherever that
 * line is now. Failing that, it is old if its twin has gone from somewhere else, as when code is moved or reworded.
 */
export function compare(revision: Revision, before: readonly Diagnostic[], after: readonly Diagnostic[]): Findings {
  const unclaimed = new Map<string, number>()
  const count = (key: string, change: number) => unclaimed.set(key, (unclaimed.get(key) ?? 0) + change)
  const claim = (key: string) => Boolean(unclaimed.get(key)) && count(key, -1)
  for (const { line, text } of toProblems(revision.base, before)) {
    count(`${line} ${text}`, 1)
    count(`any ${text}`, 1)
  }
  const elsewhere = toProblems(revision.text, after).filter(
    ({ line, text }) => !(claim(`${revision.originOf(line) ?? 'new'} ${text}`) && claim(`any ${text}`)),
  )
  const isOnNewLine = (line: number) => revision.originOf(line) === undefined
  const introduced = elsewhere.filter(({ line, text }) => !(isOnNewLine(line) && claim(`any ${text}`)))
  return { introduced, older: after.length - introduced.length }
}
