// Edits in the one history. An entry holds what it takes to revert it, and none of the text that was removed.
import * as v from 'valibot'
import { EDITABLE_KINDS } from '../../workers/engine/api/edits.ts'
import { titleOf } from '../../workers/engine/branch/cut.ts'
import type { LiveSession } from '../adapter.ts'
import type { HistoryEntry } from '../checkpoints/types.ts'
import type { Host } from '../features.ts'
import { count, id } from '../protocol/shapes.ts'
import { type Details, stored } from '../rollback/history.ts'
import { warn } from '../warn.ts'

const swap = v.object({ kind: v.picklist(EDITABLE_KINDS), messageId: id, before: id, after: id })
const change = v.union([v.object({ swaps: v.array(swap) }), v.object({ injectedTurns: v.array(count) })])

/** What was written into the session itself. A branch needs only `chat`, as a rollback does. */
export type Change = v.InferOutput<typeof change>

export function changeOf({ details }: HistoryEntry): Change | undefined {
  const parsed = v.safeParse(v.object({ change }), details)
  return parsed.success ? parsed.output.change : undefined
}

interface Deed extends Pick<Details, 'chat' | 'subject' | 'variant'> {
  change?: Change
  undoes?: string
}

/** The deed is done by now, so a failure to list it is only logged. */
export async function record({ dsh, checkpoints }: Host, session: LiveSession, { change, undoes, ...fields }: Deed) {
  const kind = undoes ? 'revert' : 'edit'
  const details = { ...stored({ kind, title: titleOf(session.events())?.text, ...fields }), change: change ?? null }
  const workspace = session.header.cwd ?? dsh.dataFolder
  const added = await checkpoints.addHistory({ action: kind, workspace, sessionId: session.id, undoes, details })
  if (added.ok) return added.entry.id
  warn('adding an edit to the history', JSON.stringify(added))
  return undefined
}
