import type { Host } from '../features.ts'
import type { ATTEMPT_ENDPOINTS } from '../protocol/attempts.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import { groupsOf } from './groups.ts'
import { editPrompt, findPromptedTurn, retry } from './resend.ts'

export function attemptHandlers(host: Host): Handlers<typeof ATTEMPT_ENDPOINTS> {
  const { dsh, lineage } = host
  return {
    'turn.retry': async (request) => ({ sessionId: (await retry(host, request)).id }),
    'turn.edit': async (request) => ({ sessionId: (await editPrompt(host, request)).id }),
    'turn.prompt': async (request) => ({ content: (await findPromptedTurn(dsh, request)).prompt.content }),
    'models.list': () => dsh.models(),
    'attempts.list': ({ sessionId }) => groupsOf(lineage.branches, sessionId, new Set(dsh.archive()?.ids())),
  }
}
