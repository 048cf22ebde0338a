import { Refusal } from '../refusal.ts'

export const MAX_FILE_MIB = 64
export const MAX_LINES = 2_000_000

/** Call before building a text: a short request can ask for more than the process has memory for. */
export function checkResultSize({ lines = 0, characters = 0 }): void {
  if (lines <= MAX_LINES && characters <= MAX_FILE_MIB * 2 ** 20) return
  throw new Refusal('not_text', `The file would grow past the limit of ${MAX_FILE_MIB} MiB or 2 million lines.`)
}
