import { HostRefusal } from '../protocol/endpoint.ts'

export const VALUE_PROBLEMS = {
  'too-common': () =>
    new HostRefusal(
      'too-common',
      'This is too short or too common to erase everywhere: it would also go from text that is no secret. Name the whole secret, or replace it in one session with Find and replace.',
      '该值太短或太常见，不能在所有位置抹除：并非机密的文字也会被抹去。请填写完整的机密，或用“查找和替换”在单个会话中替换它。',
    ),
  'too-long': () =>
    new HostRefusal('too-long', 'A secret has at most 20,000 characters.', '机密最多只能有 20,000 个字符。'),
}

export const partOfRecords = () =>
  new HostRefusal(
    'part-of-records',
    'DSH uses this as an id, a name or a folder, and sessions would break without it. Name the secret itself.',
    'DSH 把该值用作 ID、名称或目录，抹除它会损坏会话。请填写机密本身。',
  )

export const holdersAtWork = (titles: string[]) =>
  new HostRefusal(
    'busy',
    `Nothing was erased. These sessions hold the value and are at work: ${titles.join(', ')}. Wait for them, or stop them.`,
    `未抹除任何内容。以下会话含有该值且仍在运行：${titles.join('、')}。请等待完成，或先停止。`,
  )
