import type { Outcome, Refusal, RefusalCode } from '../checkpoints/types.ts'
import { HostRefusal } from '../protocol/endpoint.ts'

const CHINESE: Record<RefusalCode, string> = {
  'no-checkpoint': '此提示词没有检查点：发送时 Message Forge 未运行，或它是在其他目录中发送的。',
  pruned: '为了不超出配额，所需的检查点或救援副本已被清理。',
  'too-large': '工作区太大，未能建立检查点。',
  timeout: '读取工作区耗时过长。',
  'bad-workspace': '无法读取工作区目录。',
  busy: '此工作区中有会话正在运行，或另一次恢复尚未完成。',
  stale: '预览已过期，文件未作任何改动。',
  obstructed: '有保留下来的内容挡住了要恢复的路径。',
  damaged: '检查点已损坏。',
  'newer-format': '检查点由更新版本的 Message Forge 写入。',
  'bad-request': '请求无效。',
  failed: '操作失败。',
}
/** For these, only the store's own words name the cause. */
const NEEDS_CAUSE = new Set<RefusalCode>(['bad-workspace', 'damaged', 'bad-request', 'failed'])

export function hostRefusalOf({ code, message, paths }: Refusal) {
  const cause = NEEDS_CAUSE.has(code) ? message : paths?.slice(0, 3).join('、')
  return new HostRefusal(code, message, CHINESE[code] + (cause ? `（${cause}）` : ''))
}

export async function must<Value>(answer: Promise<Outcome<Value>>) {
  const outcome = await answer
  if (!outcome.ok) throw hostRefusalOf(outcome)
  return outcome
}

export const noSuchPrompt = () =>
  new HostRefusal('no-prompt', 'This session has no such prompt.', '此会话中没有这条提示词。')

export const noSuchTurn = () => new HostRefusal('no-turn', 'This session has no such turn.', '此会话中没有这一轮。')

export const expired = () =>
  new HostRefusal('stale', 'This preview has expired. Nothing was changed.', '预览已过期，未作任何改动。')

export const chatMovedOn = () =>
  new HostRefusal('stale', 'The conversation went on after the preview.', '预览之后对话又有了新内容。')

export const blocked = (names: string[]) =>
  new HostRefusal(
    'busy',
    `Files cannot be restored while work goes on in this workspace: ${names.join(', ')}.`,
    `此工作区仍有任务在运行，无法恢复文件：${names.join('、')}。`,
  )

export const turnRuns = (names: string[]) =>
  new HostRefusal(
    'busy',
    `Something is running in this workspace: ${names.join(', ')}. Wait for it, or stop it.`,
    `此工作区有会话正在运行：${names.join('、')}。请等待完成，或先停止。`,
  )

export const otherAttemptsFiles = () =>
  new HostRefusal(
    'needs-review',
    "Nothing was changed. The workspace holds a later attempt's changes: see in the preview what would go.",
    '未作任何改动。工作区中有后一次尝试的改动，请在预览中查看将撤回哪些内容。',
  )

export const nothingChosen = () => new HostRefusal('nothing-chosen', 'Nothing is chosen.', '没有选择任何内容。')

export const alreadyUndone = () => new HostRefusal('undone', 'This has been undone already.', '此操作已被撤销。')

export const noRollback = () =>
  new HostRefusal('no-rollback', 'This session has no rollback to undo.', '此会话没有可撤销的回滚。')

export const needsReview = (paths: string[]) =>
  new HostRefusal(
    'needs-review',
    `Nothing was changed. Choose in the preview what to do with ${paths.slice(0, 3).join(', ')}.`,
    `未作任何改动。请在预览中选择如何处理 ${paths.slice(0, 3).join('、')}。`,
  )

export const notPutBack = (why: string, paths: string[]) =>
  new HostRefusal(
    'interrupted',
    `The chat could not be changed: ${why} The files were put back, except ${paths.join(', ')}, which changed meanwhile. The history has their rescue copy.`,
    `未能改动对话：${why} 文件已还原，但 ${paths.join('、')} 在此期间又被改动，未作还原。历史记录中保存着它们的救援副本。`,
  )
