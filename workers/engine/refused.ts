import type { RefusalCode } from './api/codes.ts'
import type { Outcome, Params, Refusal } from './api/types.ts'

/** Unwinds a read that cannot go on. It never leaves the engine: `outcomeOf` turns it into data. */
export class Refused extends Error {
  readonly refusal: Refusal

  constructor(code: RefusalCode, params: Params = {}) {
    super(code)
    this.refusal = { code, params }
  }
}

export async function outcomeOf<Value>(job: () => Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await job() }
  } catch (error) {
    if (error instanceof Refused) return { ok: false, refusal: error.refusal }
    throw error
  }
}
