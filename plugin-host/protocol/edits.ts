import * as v from 'valibot'
import { BatchSchema, DraftTurnSchema } from '../../workers/engine/api/edit-schemas.ts'
import type { Swap } from '../../workers/engine/api/edits.ts'
import type { Outcome } from '../../workers/engine/api/types.ts'
import type { Activity } from './attempts.ts'
import { endpoint } from './endpoint.ts'
import { id } from './shapes.ts'

export interface Applied {
  /** The session that now holds the result: the one that was asked, or a branch to open. */
  sessionId: string
  /** The history entry that `edits.revert` takes. Missing if the history could not be written. */
  entryId?: string
  /** For a change in place, what was replaced. */
  swaps?: Swap[]
  /** For a branch, what was under way with words that the edits took out. */
  stopped?: Activity[]
}

/** The engine's refusals come back as they are, because the app has their words. */
export const EDIT_ENDPOINTS = {
  /** Whether DSH has yet to upload what one of these messages says, so that only a branch can keep it back. */
  'edits.wouldUpload': endpoint(v.object({ sessionId: id, messageIds: v.array(id) })).replies<boolean>(),
  'edits.apply': endpoint(
    v.object({
      sessionId: id,
      ...v.pick(BatchSchema, ['edits', 'scrubs']).entries,
      asBranch: v.boolean(),
      /** The edits only save room and hide nothing, so text that DSH has yet to upload calls for no branch. */
      freesContext: v.optional(v.boolean(), false),
    }),
  ).replies<Outcome<Applied>>(),
  'edits.inject': endpoint(v.object({ sessionId: id, drafts: v.pipe(v.array(DraftTurnSchema), v.nonEmpty()) })).replies<
    Outcome<Applied>
  >(),
  /** Brings compacted messages back, in a branch. */
  'edits.restore': endpoint(v.object({ sessionId: id, summaryIds: v.array(id), messageIds: v.array(id) })).replies<
    Outcome<Applied>
  >(),
  /** The tokens that Free up context would save with the cuts that it ticks. It does not load the session. */
  'edits.freeableTokens': endpoint(v.object({ sessionId: id })).replies<number>(),
  /** Takes back an edit or an injection that the history lists. Open the session that it returns. */
  'edits.revert': endpoint(v.object({ entryId: id })).replies<Applied>(),
}
