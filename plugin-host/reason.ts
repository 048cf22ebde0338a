import { isRecord } from './is-record.ts'

export const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error))

/** Such as `ENOENT`. Empty if the error has none. */
export const codeOf = (error: unknown) => (isRecord(error) && typeof error.code === 'string' ? error.code : '')

export const hasCode = (error: unknown, ...codes: string[]) => codes.includes(codeOf(error))
