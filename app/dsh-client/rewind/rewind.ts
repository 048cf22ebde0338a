// /rewind lists the session's prompts, newest first, and leads to the Undo preview of one.
import type { TurnChanges } from '../../../plugin-host/protocol/changes.ts'
import type { ClientAdapter } from '../adapter.ts'
import { ask, reasonOf } from '../hooks.ts'
import { rollBack } from '../rollback/actions.ts'

const TEXTS = {
  en: {
    description: 'Go back to before an earlier prompt',
    placeholder: 'Search prompts and files',
    empty: 'This session has no prompt to go back to.',
    noResults: 'No prompt matches.',
    turn: (number: number) => `Turn ${number}`,
    files: (count: number) => `${count} ${count === 1 ? 'file' : 'files'}`,
  },
  zh: {
    description: '回到之前某条提示词之前',
    placeholder: '搜索提示词和文件',
    empty: '此会话没有可回退的提示词。',
    noResults: '没有匹配的提示词。',
    turn: (number: number) => `第 ${number} 轮`,
    files: (count: number) => `${count} 个文件`,
  },
}

export function addRewind(dsh: ClientAdapter) {
  const texts = () => TEXTS[dsh.language.get()]
  const filesOf = ({ files }: TurnChanges) =>
    `${texts().files(files.total)}: ${files.items.map(({ path }) => path).join(', ')}`

  async function choices(sessionId: string) {
    // Trouble with checkpoints is no reason to withhold the prompts.
    const [prompts, changes] = await Promise.all([
      ask(dsh, 'turns.prompts', { sessionId }),
      dsh.call('changes.turns', { sessionId }),
    ])
    const files = new Map(changes.ok ? changes.value.map((each) => [each.turn, filesOf(each)]) : [])
    return prompts.reverse().map(({ messageId, text, turn, turnNumber }) => ({
      id: messageId,
      label: text,
      detail: [texts().turn(turnNumber), files.get(turn)].filter(Boolean).join(' · '),
    }))
  }
  dsh.addPicker?.({
    name: 'rewind',
    texts,
    choices,
    choose: (sessionId, messageId) =>
      void rollBack(dsh, sessionId, { kind: 'undo', sessionId, messageId }).catch((error: unknown) =>
        dsh.composer(sessionId).warn(reasonOf(error)),
      ),
  })
}
