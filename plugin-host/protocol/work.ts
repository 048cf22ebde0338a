import * as v from 'valibot'
import { isRecord } from '../is-record.ts'
import { endpoint } from './endpoint.ts'
import { count, id } from './shapes.ts'

/** `drafts`, or `session:<id>` for the staged edits of one session. */
export const workScope = v.pipe(id, v.regex(/^(drafts|session:.+)$/s))

/** One draft or staged edit as the browser stores it. A null value marks a deletion. */
export const workRecord = v.object({
  clock: v.record(id, count),
  value: v.nullable(v.custom<Record<string, unknown>>(isRecord, 'Expected an object')),
})
export type WorkRecord = v.InferOutput<typeof workRecord>

/** The value is left out if it has been sent before. */
const heldRecord = v.object({ name: v.string(), ...v.partial(workRecord, ['value']).entries })
export type HeldRecord = v.InferOutput<typeof heldRecord>

export const WORK_ENDPOINTS = {
  /**
   * Takes all the records that a browser holds, and stores those that were made from the Host's own. Replies with the
   * Host's side of each record in which the two still differ.
   */
  'work.sync': endpoint(v.object({ scope: workScope, held: v.array(heldRecord) })).replies<
    (WorkRecord & { name: string })[]
  >(),
}
