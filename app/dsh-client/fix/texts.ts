import type { FindingCode } from '../../../workers/engine/api/codes.ts'

type Causes = Partial<Record<FindingCode, string>>

export const TEXTS = {
  en: {
    fix: 'Fix and retry',
    apply: 'Apply',
    cancel: 'Cancel',
    causes: {
      'empty-message': 'A message is empty, so the provider refuses every request.',
      'reasoning-only': 'A reply holds only reasoning, so the provider refuses every request.',
      'reasoning-missing': 'A reply calls tools without reasoning, which this model does not accept.',
      'misplaced-block': 'A message holds content that cannot be sent in its place, so every request fails.',
      'lone-surrogate': 'A message holds half a character, so the provider refuses every request.',
      overflow: 'The conversation is too long for the model.',
      'keeps-failing': 'The same error comes back on every turn. It began with the messages after the last reply.',
    } as Causes,
    otherCause: 'The conversation holds a malformed message or tool call, so every request fails.',
    plans: {
      overflow: 'These texts are trimmed to their start and end.',
      'keeps-failing': 'The cause is not known. These messages are left out, in case it lies in them.',
    } as Causes,
    otherPlan: 'These messages are mended.',
    retries: 'Your prompt is then sent again, in a new attempt. This one stays as it is, and no file is restored.',
    continues: 'The turn then goes on, in a new attempt. This one stays as it is, and no file is restored.',
    heading: (turn: number, role: string) =>
      `Turn ${turn} · ${{ user: 'Message', assistant: 'Reply', tool: 'Tool result' }[role] ?? 'System message'}`,
    before: 'Now',
    after: 'After',
    nothing: '(nothing)',
    length: (count: number) => `… ${count.toLocaleString('en')} characters in all`,
    more: (count: number) => `and ${count} more`,
  },
  zh: {
    fix: '修复并重试',
    apply: '应用',
    cancel: '取消',
    causes: {
      'empty-message': '对话中有一条消息是空的，服务商会拒绝每个带有它的请求。',
      'reasoning-only': '有一条回复只有思考过程，服务商会拒绝每个带有它的请求。',
      'reasoning-missing': '有一条回复调用了工具却没有思考过程，当前模型不接受。',
      'misplaced-block': '有一条消息含有无法在该位置发送的内容，因此每次请求都失败。',
      'lone-surrogate': '有一条消息含有半个字符，服务商会拒绝每个带有它的请求。',
      overflow: '对话对模型来说太长了。',
      'keeps-failing': '每一轮都出现同样的错误，从最后一条回复之后的消息开始。',
    } as Causes,
    otherCause: '对话中有格式错误的消息或工具调用，因此每次请求都失败。',
    plans: {
      overflow: '以下文本将被截短，只保留开头和结尾。',
      'keeps-failing': '原因不明。以下消息可能是问题所在，将不再发送。',
    } as Causes,
    otherPlan: '以下消息将被修复。',
    retries: '随后会在新的尝试中重新发送你的提示词。当前尝试保持不变，也不会恢复任何文件。',
    continues: '随后这一轮会在新的尝试中继续。当前尝试保持不变，也不会恢复任何文件。',
    heading: (turn: number, role: string) =>
      `第 ${turn} 轮 · ${{ user: '消息', assistant: '回复', tool: '工具结果' }[role] ?? '系统消息'}`,
    before: '现在',
    after: '之后',
    nothing: '（无内容）',
    length: (count: number) => `… 共 ${count.toLocaleString('zh')} 个字符`,
    more: (count: number) => `以及另外 ${count} 条`,
  },
}

export const ICONS = {
  fix: 'M14.5 6.5l3 3 3.3-3.3a5.5 5.5 0 0 1-7.3 7.1l-7 7a2 2 0 0 1-2.8-2.8l7-7a5.5 5.5 0 0 1 7.1-7.3z',
  apply: 'M4 12.5l5.5 5.5L20 6.5',
  cancel: 'M7 7l10 10M17 7 7 17',
}
