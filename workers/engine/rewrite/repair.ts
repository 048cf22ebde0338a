import { SHARED_ID_PREFIX } from '../api/share.ts'
import type { Attachment, Header, RepairOptions } from '../api/types.ts'
import { unwrap } from '../container/unwrap.ts'
import type { Dialect } from '../format/dialect.ts'
import { outcomeOf } from '../limits.ts'
import { importedPreset, safeToImport } from '../share/import.ts'
import { mapAttachments } from './attachments.ts'
import { rewriteLog, type RewriteOptions } from './rewrite-log.ts'
import type { Transform } from './rewriter.ts'

const withoutToolChanges: Transform = {
  segment: (entries) => entries.filter(({ kind }) => kind !== 'developer/message'),
}

export interface RepairRequest extends RepairOptions, RewriteOptions {
  /** For a subagent's log, the id that its parent has after its own repair. */
  parentSession?: string
  /** Brings back what other copies of the session still hold. */
  makeRefill?: (dialect: Dialect) => Transform
}

export function repairLog(input: Blob, request: RepairRequest = {}) {
  const { keepId, cwd, agentPreset, parentSession, dropToolChanges, makeRefill } = request
  const [dropped, kept] = [new Set(request.dropAttachments), new Set(request.keepAttachments)]
  const id = keepId ? undefined : `session-repaired-${crypto.randomUUID()}`
  const fields = { id, cwd, agentPreset, parentSession }

  return outcomeOf(async () => {
    const { file, carrier, wrappers } = await unwrap(input)
    let [imported, isShared] = [false, false]
    const isAvailable = ({ attachmentId }: Attachment) =>
      !dropped.has(attachmentId) && (!isShared || kept.has(attachmentId))

    function makeTransforms(header: Header, dialect: Dialect) {
      isShared = carrier === 'page' || header.id.startsWith(SHARED_ID_PREFIX)
      const moves = cwd !== undefined && header.cwd !== undefined && cwd !== header.cwd
      imported = isShared || (request.imported ?? (!keepId && (carrier === 'zip' || moves)))
      if (imported) fields.agentPreset = agentPreset ?? importedPreset(header.agentPreset)
      const transforms = [
        makeRefill?.(dialect),
        imported && safeToImport(),
        (isShared || dropped.size > 0) &&
          mapAttachments((found) => (isAvailable(found) ? found : undefined), 'is no longer available'),
        dropToolChanges && withoutToolChanges,
      ]
      return transforms.filter((transform) => typeof transform === 'object')
    }
    const written = await rewriteLog(file, { header: fields, makeTransforms }, { ...request, wrappers, skims: true })
    return { ...written, imported }
  })
}
