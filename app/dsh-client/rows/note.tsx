// What we have told the model. DSH's chat does not show such messages.
import type { Message } from '../../../workers/engine/api/messages.ts'
import { readNote } from '../../../workers/engine/api/notes.ts'
import type { Row } from '../adapter.ts'
import { useTexts } from '../hooks.ts'
import { TEXTS as TURN_TEXTS } from '../turns/texts.ts'

const TEXTS = {
  en: {
    restored: (count: number) => `Restored ${count} ${count === 1 ? 'file' : 'files'}`,
    reverted: (count: number) => `Reverted changes to ${count} ${count === 1 ? 'file' : 'files'}`,
    leftBehind: (names: string[]) => `Stayed with the earlier session: ${names.join(', ')}`,
    stillDeleted: (names: string[]) =>
      `Deleted by the turns that were taken back, and not restored: ${names.join(', ')}`,
    told: 'the model is told',
    more: (count: number) => `and ${count} more`,
  },
  zh: {
    restored: (count: number) => `已恢复 ${count} 个文件`,
    reverted: (count: number) => `已还原 ${count} 个文件的改动`,
    leftBehind: (names: string[]) => `仍留在之前的会话中：${names.join('、')}`,
    stillDeleted: (names: string[]) => `已被撤销的轮次删除，且未恢复：${names.join('、')}`,
    told: '已告知模型',
    more: (count: number) => `以及另外 ${count} 项`,
  },
}

export const row: Row<NonNullable<ReturnType<typeof readNote>>> = {
  kind: 'forge-note',
  offset: 0.01,
  match({ type, seq, data, surfaceOp }) {
    const note = type === 'user/message' && surfaceOp === 'append' && readNote(data as Message)
    return note ? { below: seq, data: note } : undefined
  },
  Component({ dsh, data: { topic, items, unnamed } }) {
    const t = useTexts(dsh, TEXTS)
    const { activity } = useTexts(dsh, TURN_TEXTS)
    const more = unnamed ? [t.more(unnamed)] : []
    const files = items.filter(({ kind }) => kind !== 'turn' && kind !== 'diff')
    if (topic !== 'restored' && topic !== 'reverted')
      return (
        <div className="forge-note" role="note">
          <b>{t[topic]([...items.map(({ kind, name }) => activity(kind, name)), ...more])}</b> · {t.told}
        </div>
      )
    return (
      <details className="forge-note">
        <summary>
          <b>{t[topic](files.length + unnamed)}</b> · {t.told}
        </summary>
        <pre>{[...files.map(({ name }) => name), ...more].join('\n')}</pre>
      </details>
    )
  },
}
