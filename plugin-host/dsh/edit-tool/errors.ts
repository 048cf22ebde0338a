import { Refusal, type RefusalCode } from '../../edit-tool/refusal.ts'
import { codeOf, reasonOf } from '../../reason.ts'

const REFUSAL_CODES: Record<string, RefusalCode | undefined> = {
  FS_NOT_OBSERVED: 'not_read',
  FS_STALE_VERSION: 'stale',
  FS_NOT_FOUND: 'not_found',
  FS_NOT_TEXT: 'not_text',
  FS_NOT_REGULAR_FILE: 'not_text',
  FS_SANDBOX_DENIED: 'denied',
  FS_PERMISSION_DENIED: 'denied',
  EACCES: 'denied',
  EPERM: 'denied',
}

export function toRefusal(error: unknown, otherwise: RefusalCode = 'io'): Refusal {
  if (error instanceof Refusal) return error
  const sentence = reasonOf(error).replace(/^[a-z]/, (letter) => letter.toUpperCase())
  return new Refusal(REFUSAL_CODES[codeOf(error)] ?? otherwise, sentence, { cause: error })
}

export function refuse(error: unknown): never {
  throw toRefusal(error)
}

/** The error for DSH. Its own error is passed on where there is one, because hooks and the UI go by that one's code. */
export function toToolError(error: unknown): Error {
  const { report, cause } = toRefusal(error)
  return cause instanceof Error && codeOf(cause).startsWith('FS_')
    ? Object.assign(cause, { message: report })
    : new Error(report)
}
