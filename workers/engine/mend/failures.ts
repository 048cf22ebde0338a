// Reads the log's own evidence: whether its last turns all end in one error that waiting will not cure.
import type { FindingCode } from '../api/codes.ts'
import type { Fault } from '../api/types.ts'
import { type Entry, type EntryOf, isReplacement, markChanged, type Payloads } from '../format/events.ts'
import { isObject } from '../json.ts'
import type { Context, Reported } from './context.ts'

/** A failure keeps its text after its cause is mended, and gets this before its code, so that it counts no longer. */
const MENDED = 'MENDED_'
/** DSH retries these by itself. */
const PASSING_CODES = /^(RATE_LIMIT|SERVER|TIMEOUT|TRANSPORT|EMPTY_RESPONSE|STREAM_|MALFORMED_RESPONSE|ABORTED)/
const ACCOUNT_CODES = /AUTH|QUOTA|CREDENTIAL|NO_ADAPTER/
/** Providers whose wording DSH does not take for an overflow. */
const OVERFLOW_WORDS = /context (length|window)|prompt is too long|too many tokens/i
/** Each makes a provider refuse the request. */
export const CAUSES: FindingCode[] = [
  ...(['empty-message', 'reasoning-only', 'reasoning-missing', 'misplaced-block', 'lone-surrogate'] as const),
  ...(['arguments-not-json', 'result-separated', 'result-unpaired', 'call-unanswered', 'call-unnamed'] as const),
  ...(['call-id-repeated', 'call-incomplete', 'message-shape', 'invalid-field'] as const),
]

interface TurnError {
  message: string
  code: string
  status?: number
}

/** Turns in a row that ended in the same error. */
interface Streak {
  error: TurnError
  count: number
  /** The newest message of the first request that failed. */
  start: Reported
  turn: number
}

/** The error in which a turn ended, unless DSH retries it by itself. */
export function lastingErrorOf({ reason }: Payloads['turn/end']) {
  const { error } = reason as { error?: unknown }
  if (!isObject(error) || typeof error.message !== 'string' || typeof error.code !== 'string') return undefined
  const status = Number(error.status)
  const isPassing = PASSING_CODES.test(error.code) || status >= 500 || status === 408 || status === 429
  return isPassing ? undefined : (error as unknown as TurnError)
}

/** Counts and request ids differ from turn to turn. */
const gistOf = ({ code, message }: TurnError) => `${code} ${message.replace(/[\w-]*\d[\w-]*/g, '')}`

function kindOf({ code, message, status }: TurnError) {
  if (code === 'CONTEXT_WINDOW_EXCEEDED' || status === 413 || OVERFLOW_WORDS.test(message)) return 'overflow'
  return ACCOUNT_CODES.test(code) ? 'account-refused' : 'keeps-failing'
}

/** Call for a turn whose request has since been changed. A refused account is not cured by that. */
export function markMended(end: EntryOf<'turn/end'>) {
  const error = lastingErrorOf(end.data)
  if (!error || error.code.startsWith(MENDED) || kindOf(error) === 'account-refused') return
  error.code = MENDED + error.code
  markChanged(end)
}

export class Failures {
  private readonly context: Context
  private streak?: Streak
  private newest?: Entry
  /** How many causes had been mended when a compaction last hid the past. */
  private hiddenCauses = 0
  private isExplained = false
  /** The seq of the newest reply that a provider gave. */
  lastReply = -1

  constructor(context: Context) {
    this.context = context
  }

  /** The error, if the log ends in a request that was refused for what it holds. */
  get refusal() {
    const streak = this.streak
    if (!streak || kindOf(streak.error) !== 'keeps-failing') return undefined
    return { message: streak.error.message, line: streak.start.row.line }
  }

  see(segment: Entry[]) {
    for (const entry of segment) {
      if (entry.kind === 'turn/end') this.end(entry)
      else if (entry.kind === 'compaction/summary') this.hiddenCauses = this.context.countOf(CAUSES)
      if (entry.kind === 'assistant/message' && entry.state !== 'made') this.lastReply = entry.seq
      // A reply, an edit or another model: the next request is not the one that failed.
      if (entry.kind === 'assistant/message' || entry.type === 'model/selection' || isReplacement(entry))
        this.streak = undefined
      if (entry.op === 'append' && entry.kind !== 'system/message') this.newest = entry
    }
    return segment
  }

  /** Reports the failure if its cause is mended. Otherwise returns it, since a repair leaves it as it is. */
  finish(): Fault | undefined {
    if (!this.streak) return undefined
    const { error, count, start, turn } = this.streak
    const params = { error: error.message, count, turn }
    if (this.isExplained) {
      this.context.report('stuck', start, params)
      return undefined
    }
    const code = kindOf(error)
    // One refusal for no known reason may be chance.
    if (code === 'keeps-failing' && count < 2) return undefined
    const { byte, line } = start.row
    return { code, params, byte, endByte: byte, line }
  }

  private end(end: EntryOf<'turn/end'>) {
    const error = lastingErrorOf(end.data)
    if (!error) return
    if (error.code.startsWith(MENDED)) return void (this.streak = undefined)
    if (!this.streak || gistOf(this.streak.error) !== gistOf(error))
      this.streak = { error: { ...error }, count: 0, start: this.newest ?? end, turn: end.data.turn }
    this.streak.count++
    const { refusal } = this.context.passHints
    if (!refusal || end.row.line < refusal.line || this.context.countOf(CAUSES) === this.hiddenCauses) return
    this.isExplained = true
    markMended(end)
  }
}
