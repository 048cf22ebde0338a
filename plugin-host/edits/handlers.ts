import {
  awaitsUpload,
  branchReasons,
  type CardEdit,
  outcomeOf,
  previewOf,
  safeSavingOf,
  toolUsesIn,
} from '../../workers/engine/host.ts'
import type { SessionLog } from '../adapter.ts'
import { checkWritable } from '../attempts/branch.ts'
import type { Host } from '../host.ts'
import type { Applied, EDIT_ENDPOINTS } from '../protocol/edits.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import { badRequest } from '../protocol/refusals.ts'
import { type Deed, record } from './history.ts'
import { inject } from './inject.ts'
import { revertEdit } from './revert.ts'
import { branchWith, branchWithRestored, idleSession, replaceInPlace } from './write.ts'

const subjectOf = (edits: CardEdit[]) =>
  previewOf(edits.find(({ patch, excluded }) => patch?.texts && !excluded)?.patch?.texts?.[0] ?? '')

export function editHandlers(host: Host): Handlers<typeof EDIT_ENDPOINTS> {
  const wouldUpload = (log: SessionLog, messageIds: string[]) =>
    Boolean(host.dsh.uploadsLogs?.()) && awaitsUpload(log, messageIds)

  async function recordBranch(
    from: string,
    branch: Awaited<ReturnType<typeof branchWith>>,
    deed: Deed,
  ): Promise<Applied> {
    const entryId = await record(host, branch, { ...deed, chat: { from, to: branch.id } })
    return { sessionId: branch.id, stopped: branch.stopped, entryId }
  }

  return {
    'edits.wouldUpload': async ({ sessionId, messageIds }) => wouldUpload(await host.dsh.read(sessionId), messageIds),
    'edits.apply': ({ sessionId, edits, scrubs, asBranch, freesContext }) =>
      outcomeOf(async () => {
        const targets = new Set(edits.map(({ kind, messageId }) => `${kind} ${messageId}`))
        if (!edits.length && !scrubs.length) throw badRequest('there is nothing to apply')
        if (targets.size < edits.length) throw badRequest('two edits name the same card')
        const session = await idleSession(host, sessionId)
        const deed: Deed = freesContext ? { variant: 'free' } : { subject: subjectOf(edits) }
        const log = { header: session.header, events: session.events() }
        const ids = edits.map(({ messageId }) => messageId)
        if (asBranch || branchReasons({ edits, scrubs }).length || (!freesContext && wouldUpload(log, ids)))
          return recordBranch(sessionId, await branchWith(host, session, { edits, scrubs, drafts: [] }), deed)
        const swaps = await replaceInPlace(session, (context) => edits.map((edit) => context.replace(edit)))
        return { sessionId, swaps, entryId: await record(host, session, { ...deed, change: { swaps } }) }
      }),

    'edits.restore': ({ sessionId, ...restoration }) =>
      outcomeOf(async () => {
        if (!restoration.summaryIds.length && !restoration.messageIds.length) throw badRequest('nothing is chosen')
        const branch = await branchWithRestored(host, await idleSession(host, sessionId), restoration)
        return recordBranch(sessionId, branch, { variant: 'restore' })
      }),

    async 'edits.freeableTokens'({ sessionId }) {
      const log = await host.dsh.read(sessionId)
      checkWritable(host.dsh, log)
      return safeSavingOf(toolUsesIn(log))
    },

    'edits.inject': ({ sessionId, drafts }) => outcomeOf(() => inject(host, sessionId, drafts)),
    'edits.revert': ({ entryId }) => revertEdit(host, entryId),
  }
}
