import { transcriptOf } from '../../workers/engine/branch/transcript.ts'
import { continuableTurn, turnsOf } from '../../workers/engine/branch/turns.ts'
import { dialectOf } from '../../workers/engine/format/versions.ts'
import type { LiveSession } from '../adapter.ts'
import type { Host } from '../features.ts'
import type { ATTEMPT_ENDPOINTS } from '../protocol/attempts.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import { groupsOf } from './groups.ts'
import { editPrompt, findPromptedTurn, retry } from './resend.ts'
import { Shelf } from './shelf.ts'

export function attemptHandlers(host: Host): Handlers<typeof ATTEMPT_ENDPOINTS> {
  const { dsh, lineage } = host
  const shelf = new Shelf(host)
  const underWay = new Map<string, Promise<LiveSession>>()
  const groups = (sessionId: string) => groupsOf(lineage.branches, sessionId, new Set(dsh.archive()?.ids()))

  /** The same request, made again before its answer, gets the same branch. */
  async function branchOnce<Request>(make: (host: Host, request: Request) => Promise<LiveSession>, request: Request) {
    const key = JSON.stringify(request)
    const branch = underWay.get(key) ?? make(host, request).finally(() => underWay.delete(key))
    underWay.set(key, branch)
    return { sessionId: (await branch).id }
  }

  return {
    'turn.retry': (request) => branchOnce(retry, request),
    'turn.edit': (request) => branchOnce(editPrompt, request),
    'turn.prompt': async (request) => ({ content: (await findPromptedTurn(dsh, request)).prompt.content }),
    'models.list': () => dsh.models(),

    async 'turns.describe'({ sessionId }) {
      const { header, events } = await dsh.read(sessionId)
      const turns = header.origin === 'subagent' ? [] : turnsOf(events)
      return {
        prompted: turns.filter(({ prompt }) => prompt).map(({ turn }) => turn),
        continuable: continuableTurn(turns)?.turn ?? null,
        groups: groups(sessionId),
      }
    },
    'attempts.list': ({ sessionId }) => groups(sessionId),
    async 'attempts.transcript'({ sessionId, turn }) {
      const { header, events } = await dsh.read(sessionId)
      const found = turnsOf(events).findLast((each) => each.turn === turn)
      return found ? transcriptOf(events, found, dialectOf(header.version)) : null
    },
    'attempts.visit': ({ sessionId }) => shelf.visit(sessionId).then(() => null),
    'attempts.leave': ({ from, to }) => shelf.leave(from, to).then(() => null),
    'attempts.keep': ({ sessionId, turn }) => shelf.keep(sessionId, turn).then(() => null),
  }
}
