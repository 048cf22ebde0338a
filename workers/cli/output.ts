// Printing, refusing and exit codes.
import { getSystemErrorMap } from 'node:util'
import { fill } from '../engine/api/language.ts'
import { REFUSAL_TEXTS } from '../engine/api/texts.ts'
import type { Refusal } from '../engine/api/types.ts'

export const EXIT = { ok: 0, damaged: 1, notFound: 1, refused: 2 }

export class UsageError extends Error {}

/** Text from a log or a file name must not reach the terminal as control codes. */
const printable = (text: string) =>
  text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

export const print = (...lines: string[]) => console.log(lines.map(printable).join('\n'))
/** Inside a JSON string, the escapes that `print` writes mean the characters themselves. */
export const printJson = (value: unknown) => console.log(JSON.stringify(value, null, 2).replace(/[^\n]+/g, printable))

const STYLES = { bold: '1', dim: '2', found: '1;31' }
const hasColours = process.stdout.isTTY && process.stdout.hasColors()

/** A line or a part of one for `printStyled`, which takes no other text. */
export const styled = (text: string, style?: keyof typeof STYLES) =>
  style && hasColours ? `\x1b[${STYLES[style]}m${printable(text)}\x1b[0m` : printable(text)
export const printStyled = (lines: string[]) => console.log(lines.join('\n'))

export const printError = (message: string) => console.error(printable(`message-forge: ${message}`))

export function refuse(name: string, reason: string) {
  printError(`${name}: ${reason}`)
  return EXIT.refused
}

export const explainRefusal = ({ code, params }: Refusal) => fill(REFUSAL_TEXTS[code], params)

export const EXISTS = 'The file exists already, and is never overwritten.'

export const isSystemError = (error: unknown): error is NodeJS.ErrnoException =>
  error instanceof Error && 'syscall' in error

/** The system's own words, without the code and the call that Node puts around them. */
export function explainSystemError({ errno = 0, message }: NodeJS.ErrnoException) {
  const words = getSystemErrorMap().get(errno)?.[1]
  return words ? `${words.charAt(0).toUpperCase()}${words.slice(1)}.` : message
}
