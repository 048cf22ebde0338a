// Edits in the one history. An entry holds what it takes to revert it, and none of the text that was removed.
import * as v from 'valibot'
import { EDITABLE_KINDS, titleOf } from '../../workers/engine/host.ts'
import type { LiveSession } from '../adapter.ts'
import type { HistoryEntry } from '../checkpoints/types.ts'
import { addToHistory, type Details } from '../history/entries.ts'
import type { Host } from '../host.ts'
import { count, id } from '../protocol/shapes.ts'

const swap = v.object({ kind: v.picklist(EDITABLE_KINDS), messageId: id, before: id, after: id })
const change = v.union([v.object({ swaps: v.array(swap) }), v.object({ injectedTurns: v.array(count) })])

/** What was written into the session itself. A branch needs only `chat`, as a rollback does. */
export type Change = v.InferOutput<typeof change>

export function changeOf({ details }: HistoryEntry): Change | undefined {
  const parsed = v.safeParse(v.object({ change }), details)
  return parsed.success ? parsed.output.change : undefined
}

export interface Deed extends Pick<Details, 'chat' | 'subject' | 'variant'> {
  change?: Change
  undoes?: string
}

export function record(host: Host, session: LiveSession, { change, undoes, ...fields }: Deed) {
  const place = { workspace: session.header.cwd, sessionId: session.id, undoes }
  const title = titleOf(session.events())?.text
  return addToHistory(host, place, { kind: undoes ? 'revert' : 'edit', title, ...fields, change: change ?? null })
}
