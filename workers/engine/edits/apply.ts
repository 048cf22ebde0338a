// A batch as a rewrite of a whole log: into a file, or into the seed of a branch.
import { EDITED_ID_PREFIX } from '../api/codes.ts'
import { type Batch, draftProblem } from '../api/edits.ts'
import { randomId } from '../api/random-id.ts'
import type { Header } from '../api/types.ts'
import { outcomeOf } from '../refused.ts'
import { markMended } from '../mend/failures.ts'
import { rewriteEvents } from '../rewrite/rewrite-events.ts'
import { rewriteLog, type RewriteOptions } from '../rewrite/rewrite-log.ts'
import type { Rewrite, Transform } from '../rewrite/rewriter.ts'
import { CardEditor } from './card-editor.ts'
import { patchProblem, refuseOn } from './content.ts'
import { appendDrafts } from './draft-turns.ts'
import { withoutStaleUsage } from './replies.ts'
import type { Aliases } from './versions.ts'

/** A request that was refused before the edit says nothing of the next one. */
const withoutStaleFailures = (editor: CardEditor): Transform => ({
  segment(entries) {
    for (const entry of entries) if (entry.kind === 'turn/end' && entry.seq >= editor.firstChange) markMended(entry)
    return entries
  },
  resume: () => true,
})

async function applyWith<Written>(batch: Batch, write: (rewrite: Rewrite) => Promise<Written> | Written) {
  for (const draft of batch.drafts) refuseOn(draftProblem(draft))
  for (const edit of batch.edits) refuseOn(edit.excluded ? undefined : patchProblem(edit))
  const aliases: Aliases = new Map()
  const rewrite: Rewrite = {
    makeTransforms(_, dialect) {
      const drafts = appendDrafts(batch.drafts, dialect)
      if (!batch.edits.length && !batch.scrubs.length) return [drafts]
      const editor = new CardEditor(batch, aliases, dialect)
      const usage = withoutStaleUsage((reply) => reply.seq >= editor.firstChange && !editor.counted.has(reply))
      return [editor, usage, withoutStaleFailures(editor), ...(batch.drafts.length ? [drafts] : [])]
    },
  }
  const written = await write(rewrite)
  // The pass has found earlier versions under other ids, which it had already let through.
  return aliases.size ? write(rewrite) : written
}

/** A new session in the same format version. */
export function editLog(file: Blob, batch: Batch, options: RewriteOptions = {}) {
  const header = { id: EDITED_ID_PREFIX + randomId() }
  const changedIds = batch.edits.map(({ messageId }) => messageId)
  const reading = { ...options, changedIds, skims: batch.scrubs.length === 0 }
  return outcomeOf(() => applyWith(batch, (rewrite) => rewriteLog(file, { ...rewrite, header }, reading)))
}

/** Throws `Refused`. */
export const editEvents = (header: Header, events: readonly object[], batch: Batch) =>
  applyWith(batch, (rewrite) => rewriteEvents(header, events, rewrite))
