import type { Translated } from '../../api/language.ts'

const en = {
  language: 'en',
  untitled: 'Shared session',
  turn: (turn: number) => `Turn ${turn}`,
  turns: (count: number) => (count === 1 ? '1 turn' : `${count} turns`),
  user: 'User',
  assistant: 'Assistant',
  reasoning: 'Reasoning',
  system: 'System prompt',
  context: 'Added context',
  summary: 'Summary of earlier turns',
  tools: 'Tool definitions',
  records: 'Also in the log',
  subagent: (number: number) => `Subagent ${number}`,
  failure: 'The turn failed',
  failed: 'failed',
  attachment: 'Attachment',
  theme: 'Switch between light and dark',
  madeWith: 'Shared with Message Forge.',
  howToImport: 'To continue this session in DeepSeek Harness, open this file in Message Forge, or run',
}

export type Labels = typeof en

const zh: Labels = {
  language: 'zh-CN',
  untitled: '分享的会话',
  turn: (turn) => `第 ${turn} 轮`,
  turns: (count) => `${count} 轮`,
  user: '用户',
  assistant: '助手',
  reasoning: '思考过程',
  system: '系统提示词',
  context: '附加的上下文',
  summary: '先前轮次的摘要',
  tools: '工具定义',
  records: '日志中的其他内容',
  subagent: (number) => `子代理 ${number}`,
  failure: '本轮失败',
  failed: '失败',
  attachment: '附件',
  theme: '切换浅色和深色',
  madeWith: '由 Message Forge 分享。',
  howToImport: '要在 DeepSeek Harness 中继续此会话，请用 Message Forge 打开这个文件，或运行',
}

export const LABELS: Translated<typeof en> = { en, zh }
