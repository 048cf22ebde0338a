import { EDITED_ID_PREFIX, UNKNOWN_ID_PREFIX } from '../api/codes.ts'
import type { SessionRow } from '../api/folder.ts'
import { SHARED_ID_PREFIX } from '../api/share.ts'
import type { Attachment, Header, RepairOptions, WrittenLog } from '../api/types.ts'
import { diagnoseLog } from '../cards/diagnose.ts'
import { unwrap } from '../container/unwrap.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, makeEntry } from '../format/events.ts'
import {
  importedPreset,
  safeToImport,
  withoutBareRequests,
  withoutFolders,
  withPlainSenders,
} from '../import/import.ts'
import { outcomeOf, Refused } from '../refused.ts'
import { mapAttachments } from '../rewrite/attachments.ts'
import { rewriteLog, type RewriteOptions } from '../rewrite/rewrite-log.ts'
import { type Transform, without } from '../rewrite/rewriter.ts'
import { withCopies } from './copies.ts'

const withoutToolChanges = without(({ kind }) => kind === 'developer/message')

function endingWith(events: NonNullable<SessionRow['lostEvents']>): Transform {
  let last: Entry | undefined
  return {
    segment(entries) {
      last = entries.at(-1) ?? last
      return entries
    },
    finish: () => events.flatMap(({ type, data }) => (last ? makeEntry('other', data, last, type) : [])),
  }
}

export interface RepairRequest extends RepairOptions, RewriteOptions, Pick<SessionRow, 'lostOrigin' | 'lostEvents'> {
  /** For a subagent's log, the id that its parent has after its own repair. */
  parentSession?: string
}

export function repairLog(input: Blob, request: RepairRequest = {}) {
  const { keepId, mustBeFound, cwd, agentPreset, parentSession, dropToolChanges, copies = [], hints = {} } = request
  const [dropped, kept] = [new Set(request.dropAttachments), new Set(request.keepAttachments)]
  const id = keepId ? undefined : `session-repaired-${crypto.randomUUID()}`
  const fields = { parentSession, ...request.lostOrigin, id, cwd, agentPreset }

  return outcomeOf(async (): Promise<WrittenLog> => {
    const filled = await withCopies(input, copies, hints)
    const unwrapped = await unwrap(filled.file)
    const { cameAs } = unwrapped
    let [imported, isShared] = [false, false]
    const isAvailable = ({ attachmentId }: Attachment) =>
      !dropped.has(attachmentId) && (!isShared || kept.has(attachmentId))

    function makeTransforms(header: Header, dialect: Dialect) {
      if (mustBeFound && keepId && header.id.startsWith(UNKNOWN_ID_PREFIX)) throw new Refused('no-id')
      if (mustBeFound && (cwd ?? header.cwd) === undefined) throw new Refused('no-cwd')
      // Otherwise a later repair would take the text that was edited out back from the parent.
      if (id && header.id.startsWith(EDITED_ID_PREFIX)) fields.id = id.replace('session-', EDITED_ID_PREFIX)
      isShared = cameAs === 'page' || header.id.startsWith(SHARED_ID_PREFIX)
      const moves = cwd !== undefined && header.cwd !== undefined && cwd !== header.cwd
      imported = isShared || (request.imported ?? (!keepId && (cameAs === 'zip' || moves)))
      if (imported) fields.agentPreset = agentPreset ?? importedPreset(header.agentPreset)
      const transforms = [
        (imported || moves) && withoutFolders,
        imported && safeToImport(),
        imported && withPlainSenders(dialect),
        isShared && withoutBareRequests(),
        (isShared || dropped.size > 0) &&
          mapAttachments((found) => (isAvailable(found) ? found : undefined), 'is no longer available'),
        dropToolChanges && withoutToolChanges,
        request.lostEvents && endingWith(request.lostEvents),
      ]
      return transforms.filter((transform) => typeof transform === 'object')
    }
    const points = filled.file === input ? request.points : undefined
    const reading = { hints: { ...hints, cwd: filled.cwd }, unwrapped, skims: true }
    const options = { ...request, ...reading, points, needsMessages: true }
    const written = await rewriteLog(filled.file, { header: fields, makeTransforms }, options)
    if (filled.file === input) return { ...written, imported }
    const before = await diagnoseLog(input, { hints })
    const { findings = [], findingCounts = {} } = before.ok ? before.value : {}
    return { ...written, imported, findings, findingCounts, restored: filled.restored }
  })
}
