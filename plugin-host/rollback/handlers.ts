import type { Host } from '../features.ts'
import type { Handlers } from '../protocol/endpoint.ts'
import type { ROLLBACK_ENDPOINTS } from '../protocol/rollback.ts'
import { removedWork, workToSwitch } from './attempt-files.ts'
import { isUndoable, itemsOf, restoresOf } from './history.ts'
import { compare } from './operations.ts'
import { must } from './refusals.ts'
import { Rollbacks } from './rollbacks.ts'
import { changedFiles, checkpointsOf, promptsOf, stretchesOf } from './stretches.ts'

export function rollbackHandlers(host: Host): Handlers<typeof ROLLBACK_ENDPOINTS> {
  const { dsh, checkpoints: store } = host
  const rollbacks = new Rollbacks(host)

  return {
    'rollback.preview': (intent) => rollbacks.preview(intent),
    'rollback.apply': (decision) => rollbacks.apply(decision),
    'rollback.diff': async ({ id, path }) => (await must(store.diff(id, path))).diff,
    async 'rollback.changed'({ sessionId, turn }) {
      const log = await dsh.read(sessionId)
      const stretches = stretchesOf(log.events).filter((each) => each.turn >= turn)
      // Most retries follow a turn that did nothing, and need not wait for the store.
      if (!stretches.some(({ usedTools }) => usedTools)) return false
      const [checkpoints, removed] = await Promise.all([
        checkpointsOf(store, log, stretches),
        removedWork(host, log.header.cwd),
      ])
      return checkpoints.some((each) => changedFiles(each) && !removed.has(each.messageId))
    },
    async 'rollback.attempts'({ sessionId, turn }) {
      const { changed, held } = await workToSwitch(host, sessionId, turn)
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
      const prompted = stretchesOf((await dsh.read(sessionId)).events).findLast((each) => promptsOf(each).length > 0)
      return { item, newest, fresh: item !== undefined && item.time > (prompted?.time ?? 0) }
    },
    async 'history.list'({ limit }) {
      const [{ entries }, { usage }] = await Promise.all([must(store.history({ limit })), must(store.usage())])
      return { items: itemsOf(entries), usage }
    },
  }
}
