// DSH's chat goes on showing a message that was replaced. This row says so, and shows what the model sees instead.
import { useState } from 'react'
import type { Block } from '../../../workers/engine/api/messages.ts'
import { editMarkOf, messageIn } from '../../../workers/engine/session/edit-mark.ts'
import { readableTextOf } from '../../../workers/engine/session/text.ts'
import type { Row } from '../adapter.ts'
import { useTexts } from '../hooks.ts'
import { useTurnFacts } from '../turns/facts.ts'

const SHOWN_CHARACTERS = 20_000
const TEXTS = {
  en: { edited: 'Edited', sees: 'show what the model sees' },
  zh: { edited: '已编辑', sees: '查看模型所见' },
}

export const row: Row<{ differs: boolean; seq: number; isPrompt: boolean; content: Block[] }> = {
  kind: 'forge-edited',
  offset: 0.05,
  match(event) {
    const { type, seq, surfaceOp } = event
    if (surfaceOp === 'append') return type === 'user/message' || type === 'tool/result' ? { below: seq } : undefined
    const mark = editMarkOf(event)
    const content = (mark && messageIn(event)?.content) ?? []
    return (
      mark && { below: mark.shown, data: { differs: mark.differs, seq, isPrompt: type === 'user/message', content } }
    )
  },
  Component({ dsh, sessionId, data: { differs, seq, isPrompt, content } }) {
    const { edited, sees } = useTexts(dsh, TEXTS)
    const [isOpen, setOpen] = useState(false)
    // The outline follows these facts.
    useTurnFacts(dsh, sessionId, seq)
    if (!differs) return null
    const text = isOpen ? readableTextOf(content) : ''
    return (
      <details
        className="forge-note forge-edited"
        data-prompt={isPrompt}
        onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      >
        <summary>
          <b>{edited}</b> · {sees}
        </summary>
        <pre>{text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text}</pre>
      </details>
    )
  },
}
