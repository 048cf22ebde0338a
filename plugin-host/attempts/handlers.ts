import {
  continuableTurn,
  dataOf,
  dialectOf,
  editedVersions,
  isEmptyTurn,
  transcriptOf,
  turnsOf,
} from '../../workers/engine/host.ts'
import type { Host } from '../host.ts'
import type { ATTEMPT_ENDPOINTS } from '../protocol/attempts.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import { excerptOf } from '../turns/excerpts.ts'
import { readAttachment } from './attachments.ts'
import { checkWritable, type createBranch } from './branch.ts'
import { isKept, keep, splitOff } from './choose.ts'
import { allConversations, conversationOf } from './conversations.ts'
import { fixAndRetry, previewFix, refusedTurn } from './fix.ts'
import { groupsOf, treeOf } from './groups.ts'
import { listedPrompts, shownTurnsOf, summaryOf, turnFrom } from './outline.ts'
import { continueTurn, editPrompt, findPromptedTurn, retry } from './resend.ts'

type Branching = ReturnType<typeof createBranch>

export function attemptHandlers(host: Host): Handlers<typeof ATTEMPT_ENDPOINTS> {
  const { dsh, lineage, sidebar } = host
  const underWay = new Map<string, Branching>()

  async function pagersOf(sessionId: string) {
    const { attempts } = await conversationOf(host, sessionId)
    const groups = groupsOf(lineage, attempts, sessionId, new Set(dsh.archive()?.ids()))
    return { groups, isKept: isKept(host, sessionId, attempts) }
  }

  /** The same request, made again before its answer, gets the same branch. */
  async function branchOnce<Request>(make: (host: Host, request: Request) => Branching, request: Request) {
    const key = JSON.stringify(request)
    const branch = underWay.get(key) ?? make(host, request).finally(() => underWay.delete(key))
    underWay.set(key, branch)
    const { id: sessionId, stopped } = await branch
    return { sessionId, stopped }
  }

  return {
    'turn.retry': (request) => branchOnce(retry, request),
    'turn.edit': (request) => branchOnce(editPrompt, request),
    'turn.previewFix': (request) => previewFix(dsh, request),
    'turn.fix': (request) => branchOnce(fixAndRetry, request),
    'turn.prompt': async (request) => ({ content: (await findPromptedTurn(dsh, request)).prompt.content }),
    'turn.continue': ({ sessionId }) => continueTurn(host, sessionId).then(() => null),
    'turn.attachment': ({ sessionId, attachmentId }) => readAttachment(dsh, sessionId, attachmentId),
    'models.list': () => dsh.models(),

    async 'turns.describe'({ sessionId }) {
      const pagers = await pagersOf(sessionId)
      // A session that DSH cannot load still has a pager, which leads to its repair.
      const reading = dsh.read(sessionId)
      const { header, events = [] } = (await (pagers.groups.length ? reading.catch(() => undefined) : reading)) ?? {}
      const canBranch = header !== undefined && header.origin !== 'subagent'
      const turns = canBranch ? turnsOf(events) : []
      const edited = editedVersions(events)
      return {
        canBranch,
        empty: turns.filter(isEmptyTurn).map(({ turn }) => turn),
        edited: Object.fromEntries(
          turns.flatMap(({ turn, prompt }) => {
            const shown = prompt && dataOf(edited.get(prompt.id), 'user/message')
            return shown ? [[turn, excerptOf(shown.content)]] : []
          }),
        ),
        prompted: turns.filter(({ prompt }) => prompt).map(({ turn }) => turn),
        unprompted: Object.fromEntries(
          turns.flatMap(({ turn, prompt, opener, steps, isCarrier }) =>
            opener && steps && !prompt && !isCarrier ? [[turn, opener.id]] : [],
          ),
        ),
        continuable: continuableTurn(turns)?.turn ?? null,
        refused: refusedTurn(events, turns)?.turn ?? null,
        lastTurn: turns.at(-1)?.turn ?? 0,
        ...pagers,
      }
    },
    async 'turns.prompts'({ sessionId }) {
      const log = await dsh.read(sessionId)
      checkWritable(dsh, log)
      return listedPrompts(log.events)
    },
    'attempts.list': async ({ sessionId }) => (await pagersOf(sessionId)).groups,
    async 'attempts.transcript'({ sessionId, turn }) {
      const { header, events } = await dsh.read(sessionId)
      const found = turnFrom(shownTurnsOf(events), turn)
      return found ? transcriptOf(events, found, dialectOf(header.version)) : null
    },
    async 'attempts.tree'({ sessionId }) {
      const { attempts, current } = await conversationOf(host, sessionId)
      return { current, nodes: treeOf(lineage.branches, attempts) }
    },
    'attempts.summary': async ({ sessionId, turn }) => summaryOf((await dsh.read(sessionId)).events, turn),
    async 'attempts.visit'({ sessionId, from, turn }) {
      const { attempts, withdrawn } = await conversationOf(host, sessionId)
      const others = [...attempts, ...withdrawn].filter((id) => id !== sessionId)
      const replaces = others.find((id) => id === from) ?? others.findLast((id) => !dsh.archive()?.ids().includes(id))
      await sidebar.show(sessionId)
      const log = turn === undefined ? undefined : await dsh.read(sessionId).catch(() => undefined)
      return { replaces, seq: log && turnFrom(shownTurnsOf(log.events), turn ?? 0)?.start }
    },
    'attempts.shown': ({ sessionId }) => sidebar.shown(sessionId).then(() => null),
    'attempts.keep': async ({ sessionId, turn }) => ({ sessionId, stopped: await keep(host, sessionId, turn) }),
    'attempts.splitOff': ({ sessionId }) => splitOff(host, sessionId).then(() => null),
    'attempts.bringAllBack': () => sidebar.bringAllBack(),
    'conversations.of': ({ sessionId }) => conversationOf(host, sessionId),
    'conversations.list': () => allConversations(host),
  }
}
