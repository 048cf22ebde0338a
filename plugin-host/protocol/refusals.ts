// Refusals that several features share.
import { HostRefusal } from './endpoint.ts'

export const badRequest = (why: string) =>
  new HostRefusal('bad-request', `The request is not valid: ${why}`, `请求无效：${why}`)

export const failed = (why: string) => new HostRefusal('failed', `That did not work: ${why}`, `操作失败：${why}`)

export const cannotLoad = (why: string) =>
  new HostRefusal('cannot-load', `DSH cannot load this session: ${why}`, `DSH 无法加载此会话：${why}`)

export const busy = () =>
  new HostRefusal(
    'busy',
    'The session is running or has prompts queued. Wait for it, or stop it.',
    '会话正在运行或有排队的提示词。请等待完成，或先停止。',
  )

export const unknownFormat = (version: number) =>
  new HostRefusal(
    'unknown-format',
    `Message Forge does not write sessions of format v${version}.`,
    `Message Forge 不会写入 v${version} 格式的会话。`,
  )

export const subagentSession = () =>
  new HostRefusal(
    'subagent',
    'This session belongs to a subagent. Use the session that started it.',
    '此会话属于子代理。请在启动它的会话中操作。',
  )

export const noArchive = () =>
  new HostRefusal(
    'no-archive',
    'This DSH cannot bring an archived session back, so nothing was archived.',
    '此 DSH 无法恢复已归档的会话，因此没有归档任何内容。',
  )

export const stillAtWork = (names: string[]) =>
  new HostRefusal(
    'still-at-work',
    `A session stays in the sidebar, because it is still at work${names.length ? ` on: ${names.join(', ')}` : ''}. Try again when that has ended.`,
    `有一个会话仍在运行${names.length ? `（${names.join('、')}）` : ''}，因此保留在侧边栏中。请在其结束后重试。`,
  )

export const outdatedDsh = (version?: string) =>
  new HostRefusal(
    'outdated-dsh',
    `Message Forge does not work in DSH ${version ?? ''}. Update DSH to 0.2 or later.`,
    `Message Forge 无法在 DSH ${version ?? ''} 中使用。请将 DSH 更新到 0.2 或更高版本。`,
  )

export const folderGone = (cwd: string) =>
  new HostRefusal('folder-gone', `The session's folder no longer exists: ${cwd}`, `会话的工作目录已不存在：${cwd}`)

export const modelUnavailable = (why: string) =>
  new HostRefusal('model-unavailable', `That model cannot be used: ${why}`, `无法使用该模型：${why}`)

export const noImages = (model: string) =>
  new HostRefusal(
    'no-images',
    `${model} does not take images, and this conversation has some. Choose another model.`,
    `${model} 不支持图片，而此对话包含图片。请选择其他模型。`,
  )
