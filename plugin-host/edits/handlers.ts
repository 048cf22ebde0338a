import { branchReasons } from '../../workers/engine/api/edits.ts'
import { previewOf } from '../../workers/engine/cards/card-text.ts'
import { outcomeOf } from '../../workers/engine/limits.ts'
import type { Host } from '../features.ts'
import type { EDIT_ENDPOINTS } from '../protocol/edits.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import { badRequest } from '../protocol/refusals.ts'
import { record } from './history.ts'
import { inject } from './inject.ts'
import { revertEdit } from './revert.ts'
import { branchWith, idleSession, replaceInPlace } from './write.ts'

export function editHandlers(host: Host): Handlers<typeof EDIT_ENDPOINTS> {
  return {
    'edits.apply': ({ sessionId, edits, scrubs, asBranch }) =>
      outcomeOf(async () => {
        const targets = new Set(edits.map(({ kind, messageId }) => `${kind} ${messageId}`))
        if (!edits.length && !scrubs.length) throw badRequest('there is nothing to apply')
        if (targets.size < edits.length) throw badRequest('two edits name the same card')
        const session = await idleSession(host, sessionId)
        const subject = previewOf(
          edits.find(({ patch, excluded }) => patch?.texts && !excluded)?.patch?.texts?.[0] ?? '',
        )
        if (asBranch || branchReasons({ edits, scrubs }).length) {
          const branch = await branchWith(host, session, { edits, scrubs, drafts: [] })
          const chat = { from: sessionId, to: branch.id }
          return { sessionId: branch.id, entryId: await record(host, branch, { subject, chat }) }
        }
        const swaps = await replaceInPlace(session, (context) => edits.map((edit) => context.replace(edit)))
        return { sessionId, swaps, entryId: await record(host, session, { subject, change: { swaps } }) }
      }),

    'edits.inject': ({ sessionId, drafts }) => outcomeOf(() => inject(host, sessionId, drafts)),
    'edits.revert': ({ entryId }) => revertEdit(host, entryId),
  }
}
