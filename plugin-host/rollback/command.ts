// /rollback-undo
import { isUndoable, restoresOf } from '../history/entries.ts'
import type { Host } from '../host.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { needsReview, noRollback, otherAttemptsFiles } from '../turns/refusals.ts'
import { Rollbacks } from './rollbacks.ts'

/** Acts at once where nothing needs a choice. Otherwise it refuses, and the page opens the preview. */
async function undo(host: Host, sessionId: string) {
  const rollbacks = new Rollbacks(host)
  const item = (await restoresOf(host, sessionId)).find(isUndoable)
  if (!item) throw noRollback()
  const { id, chat, plan, noFiles, swapsAttempts } = await rollbacks.preview({ kind: 'revert', entryId: item.id })
  if (noFiles) throw new HostRefusal(noFiles.code, noFiles.en, noFiles.zh)
  if (swapsAttempts) throw otherAttemptsFiles()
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

export const undoLatestRollback = (host: Host, sessionId: string) =>
  undo(host, sessionId).then(
    (answer) => answer[host.language],
    (error: unknown) => {
      throw error instanceof HostRefusal ? new Error(error.refusal[host.language]) : error
    },
  )
