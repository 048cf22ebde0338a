import * as v from 'valibot'
import { BatchSchema, DraftTurnSchema } from '../../workers/engine/api/edit-schemas.ts'
import type { Swap } from '../../workers/engine/api/edits.ts'
import type { Outcome } from '../../workers/engine/api/types.ts'
import { endpoint } from './endpoint.ts'
import { id } from './shapes.ts'

export interface Applied {
  /** The session that now holds the result: the one that was asked, or a branch to open. */
  sessionId: string
  /** The history entry that `edits.revert` takes. Missing if the history could not be written. */
  entryId?: string
  /** For a change in place, what was replaced. */
  swaps?: Swap[]
}

/** The engine's refusals come back as they are, because the app has their words. */
export const EDIT_ENDPOINTS = {
  'edits.apply': endpoint(
    v.object({ sessionId: id, ...v.pick(BatchSchema, ['edits', 'scrubs']).entries, asBranch: v.boolean() }),
  ).replies<Outcome<Applied>>(),
  'edits.inject': endpoint(v.object({ sessionId: id, drafts: v.pipe(v.array(DraftTurnSchema), v.nonEmpty()) })).replies<
    Outcome<Applied>
  >(),
  /** Takes back an edit or an injection that the history lists. Open the session that it returns. */
  'edits.revert': endpoint(v.object({ entryId: id })).replies<Applied>(),
}
