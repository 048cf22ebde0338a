import type { Host } from '../features.ts'
import { type Handlers, HostRefusal } from '../protocol/endpoint.ts'
import type { HistoryItem, ROLLBACK_ENDPOINTS } from '../protocol/rollback.ts'
import { removedWork, workToSwitch } from './attempt-files.ts'
import { itemsOf, restoresOf } from './history.ts'
import { compare } from './operations.ts'
import { must, needsReview, noRollback } from './refusals.ts'
import { Rollbacks } from './rollbacks.ts'
import { changedFiles, checkpointsOf, promptsOf, stretchesOf } from './stretches.ts'

const isUndoable = ({ kind, state }: HistoryItem) => kind !== 'revert' && state !== 'undone'

/** Acts at once where nothing needs a choice. Otherwise it refuses, and the page opens the preview. */
async function undoLatestRollback(host: Host, rollbacks: Rollbacks, sessionId: string) {
  const item = (await restoresOf(host, sessionId)).find(isUndoable)
  if (!item) throw noRollback()
  const { id, chat, plan, noFiles } = await rollbacks.preview({ kind: 'revert', entryId: item.id })
  if (noFiles) throw new HostRefusal(noFiles.code, noFiles.en, noFiles.zh)
  const files = plan?.files ?? []
  const unsure = files.filter(({ selected }) => !selected).map(({ path }) => path)
  if (unsure.length > 0) throw needsReview(unsure)
  await rollbacks.apply({ previewId: id, chat: Boolean(chat), files: files.map(({ path }) => ({ path })) })
  const parts = [chat && 'the chat', files.length > 0 && `${files.length} ${files.length > 1 ? 'files' : 'file'}`]
  const inChinese = [chat && '对话', files.length > 0 && ` ${files.length} 个文件`]
  return {
    en: `Brought back ${parts.filter(Boolean).join(' and ')}.`,
    zh: `已恢复${inChinese.filter(Boolean).join('和')}。`,
  }
}

export function rollbackHandlers(host: Host): Handlers<typeof ROLLBACK_ENDPOINTS> {
  const { dsh, checkpoints: store } = host
  const rollbacks = new Rollbacks(host)
  void rollbacks.recover()
  // DSH does not tell a command the page's language. The page does, whenever it shows a session.
  let spoken: 'en' | 'zh' = 'en'
  dsh.addCommand({
    name: 'rollback-undo',
    description: "Bring back the files and the chat from before this session's last rollback",
    run: (session) =>
      undoLatestRollback(host, rollbacks, session.id).then(
        (answer) => answer[spoken],
        (error: unknown) => {
          throw error instanceof HostRefusal ? new Error(error.refusal[spoken]) : error
        },
      ),
  })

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
      spoken = language ?? spoken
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
