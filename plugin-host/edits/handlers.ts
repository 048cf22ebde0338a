import { branchReasons } from '../../workers/engine/api/edits.ts'
import { previewOf } from '../../workers/engine/cards/card-text.ts'
import { outcomeOf } from '../../workers/engine/limits.ts'
import type { Host } from '../features.ts'
import type { EDIT_ENDPOINTS } from '../protocol/edits.ts'
import { type Handlers, HostRefusal } from '../protocol/endpoint.ts'
import { badRequest, reasonOf } from '../protocol/refusals.ts'
import { type Deed, record } from './history.ts'
import { revertEdit } from './revert.ts'
import { branchWith, idleSession, inject, replaceInPlace } from './write.ts'

const partlyInjected = (done: number, all: number, why: string) =>
  new HostRefusal(
    'partly-injected',
    `Only the first ${done} of ${all} drafts were injected. ${why}`,
    `${all} 份草稿中只注入了前 ${done} 份。${why}`,
  )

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

    'edits.inject': ({ sessionId, drafts }) =>
      outcomeOf(async () => {
        const session = await idleSession(host, sessionId)
        const injectedTurns: number[] = []
        const subject = previewOf(drafts[0]?.prompt || (drafts[0]?.reply ?? ''))
        const deed: Deed = { variant: 'inject', subject, change: { injectedTurns } }
        try {
          await inject(session, drafts, injectedTurns)
        } catch (error) {
          if (!injectedTurns.length) throw error
          await record(host, session, deed)
          throw partlyInjected(injectedTurns.length, drafts.length, reasonOf(error))
        }
        return { sessionId, entryId: await record(host, session, deed) }
      }),

    'edits.revert': ({ entryId }) => revertEdit(host, entryId),
  }
}
