import type { RefusalCode } from './api/codes.ts'
import type { Outcome, Params, Refusal } from './api/types.ts'

export const KIB = 1024
export const MIB = 1024 * KIB
export const MAX_DECODED_BYTES = 2048 * MIB
/** The decoder holds a frame's input and output in one 2 GiB heap. */
export const MAX_FRAME_BYTES = 1024 * MIB
export const MAX_ROW_BYTES = 256 * MIB
export const MAX_DEPTH = 500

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
