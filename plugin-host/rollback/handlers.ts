import { isUndoable, itemsOf, restoresOf } from '../history/entries.ts'
import type { Host } from '../host.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import type { ROLLBACK_ENDPOINTS } from '../protocol/rollback.ts'
import { blockersIn } from '../turns/blockers.ts'
import { changedFiles, checkpointsOf, promptsOf, exchangesOf } from '../turns/exchanges.ts'
import { must } from '../turns/refusals.ts'
import { partingsOf, restoredWork, workToSwitch } from './attempt-files.ts'
import { compare } from './operations.ts'
import { Rollbacks } from './rollbacks.ts'

export function rollbackHandlers(host: Host): Handlers<typeof ROLLBACK_ENDPOINTS> {
  const { dsh, checkpoints: store } = host
  const rollbacks = new Rollbacks(host)

  return {
    'rollback.preview': (intent) => rollbacks.preview(intent),
    'rollback.apply': (decision) => rollbacks.apply(decision),
    'rollback.diff': async ({ id, path }) => (await must(store.diff(id, path))).diff,
    async 'rollback.changed'({ sessionId, turn }) {
      const log = await dsh.read(sessionId)
      // The retry itself then refuses, and names what runs.
      if ((await blockersIn(host, log.header.cwd)).some(({ kind }) => kind === 'session')) return false
      const exchanges = exchangesOf(log.events).filter((each) => each.turn >= turn)
      // Most retries follow a turn that did nothing, and need not wait for the store.
      const usedTools = exchanges.some((each) => each.usedTools)
      const own = usedTools ? await checkpointsOf(store, log, exchanges) : []
      const restored = usedTools ? await restoredWork(host, log.header.cwd) : undefined
      if (own.some((each) => changedFiles(each) && !restored?.get(each.messageId)?.isOut)) return true
      const after = exchanges[0]?.time ?? 0
      const { extra, missing } = await workToSwitch(host, log, { after })
      return extra.length > 0 || missing.some((each) => changedFiles(each) && each.time < after)
    },
    async 'rollback.attempts'({ sessionId, turn }) {
      if (partingsOf(host, sessionId, turn).length === 0) return { changed: false, held: true }
      const { changed, held } = await workToSwitch(host, await dsh.read(sessionId), { first: turn })
      return { changed, held }
    },
    'rollback.compare': async ({ sessionId, turn, otherId }) =>
      (await must(compare(host, turn, otherId, sessionId))).comparison,
    async 'rollback.latest'({ sessionId, language }) {
      host.language = language ?? host.language
      const restores = await restoresOf(host, sessionId)
      const item = restores.find(isUndoable)
      const [newest] = restores
      if (!newest) return { fresh: false }
      const prompted = exchangesOf((await dsh.read(sessionId)).events).findLast((each) => promptsOf(each).length > 0)
      return { item, newest, fresh: item !== undefined && item.time > (prompted?.time ?? 0) }
    },
    async 'history.list'({ limit }) {
      const [{ entries }, { usage }] = await Promise.all([must(store.history({ limit })), must(store.usage())])
      return { items: itemsOf(entries), usage }
    },
  }
}
