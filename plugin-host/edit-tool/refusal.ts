import { reasonOf } from '../reason.ts'

export type RefusalCode =
  | 'no_match'
  | 'ambiguous'
  | 'stale'
  | 'not_read'
  | 'syntax'
  | 'out_of_range'
  | 'exists'
  | 'not_found'
  | 'not_text'
  | 'no_change'
  | 'denied'
  | 'io'

const MAX_BYTES = 2000
const MAX_PLACE_BYTES = 300

/** Why a call was not carried out. The message says what the model needs to retry. */
export class Refusal extends Error {
  readonly code: RefusalCode
  /** The file, then the hunk or operation. */
  readonly place: string[] = []
  /** Set only if a failed call could not be undone in full. */
  aftermath?: string

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }

  static from(error: unknown): Refusal {
    return error instanceof Refusal ? error : new Refusal('io', reasonOf(error), { cause: error })
  }

  in(place: string): this {
    this.place.unshift(place)
    return this
  }

  get report(): string {
    const place = this.place.length ? ` in ${clipBytes(this.place.join(', '), MAX_PLACE_BYTES)}` : ''
    const head = `[${this.code}]${place}. ${this.aftermath ?? 'No files were changed.'}`
    return clipBytes(`${head} ${this.message}`, MAX_BYTES)
  }
}

/** Runs `job`, and names `place` in any refusal that comes of it. */
export function within<T>(place: string, job: () => T): T {
  try {
    return job()
  } catch (error) {
    throw Refusal.from(error).in(place)
  }
}

/** Like `within`, for a job that is under way. */
export const during = <T>(place: string, job: Promise<T>): Promise<T> =>
  job.catch((error: unknown) => {
    throw Refusal.from(error).in(place)
  })

function clipBytes(text: string, limit: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(limit - 3))
  return read < text.length ? `${text.slice(0, read)}…` : text
}

export const clip = (text: string, limit = 120): string =>
  text.length > limit ? `${text.slice(0, limit).toWellFormed()}…` : text

export const briefReasonOf = (error: unknown): string => clip(reasonOf(error), 200)

export const NOT_ALLOWED = "the user has not allowed this workspace's code to run"

export const quote = (text: string): string => JSON.stringify(clip(text))

/** "lines 3, 9, 14" for up to five 0-based line indexes. */
export function listLines(indexes: readonly number[]): string {
  const numbers = [...new Set(indexes.slice(0, 5).map((index) => index + 1))]
  return `${numbers.length > 1 ? 'lines' : 'line'} ${numbers.join(', ')}${indexes.length > 5 ? ' and more' : ''}`
}
