import { reasonOf } from '../reason.ts'
import type { Outcome, Refusal, RefusalCode } from './types.ts'

/** Thrown inside the store; callers receive it as a `Refusal`. */
export class Refused extends Error {
  readonly refusal: Refusal

  constructor(code: RefusalCode, message: string, about?: Pick<Refusal, 'paths' | 'sessionIds'>) {
    super(message)
    this.refusal = { ok: false, code, message, ...about }
  }
}

export function refusalOf(error: unknown): Refusal {
  if (error instanceof Refused) return error.refusal
  return { ok: false, code: 'failed', message: reasonOf(error) }
}

export async function outcomeOf<Value extends object>(job: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { ok: true, ...(await job()) }
  } catch (error) {
    return refusalOf(error)
  }
}

export const timedOut = () => new Refused('timeout', 'Reading the workspace took too long.')

export function checkDeadline(deadline: number) {
  if (Date.now() >= deadline) throw timedOut()
}
