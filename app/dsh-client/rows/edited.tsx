// DSH's chat goes on showing a message that was replaced. This row says so, and shows what the model sees instead.
import { useEffect, useState } from 'react'
import { type EditMark, editMarkOf, messageIn } from '../../../workers/engine/api/edit-mark.ts'
import type { Block } from '../../../workers/engine/format/events.ts'
import type { Row } from '../adapter.ts'
import { useObserved, useTexts } from '../hooks.ts'
import { createStore } from '../store.ts'

const SHOWN_CHARACTERS = 20_000
const TEXTS = {
  en: { edited: 'Edited', sees: 'show what the model sees' },
  zh: { edited: '已编辑', sees: '查看模型所见' },
}

/** Each edit of a message makes a row, and only the newest counts. */
const newest = createStore<Partial<Record<string, number>>>({})

function useIsNewest(key: string, seq: number) {
  useEffect(() => {
    if (seq > (newest.get()[key] ?? 0)) newest.set({ ...newest.get(), [key]: seq })
  }, [key, seq])
  return (useObserved(newest)[key] ?? 0) <= seq
}

const textOf = (blocks: Block[]): string =>
  blocks
    .map((block) =>
      block.type === 'tool-result' ? textOf(block.content) : 'text' in block ? block.text : `[${block.type}]`,
    )
    .join('\n')

export const row: Row<EditMark & { seq: number; isPrompt: boolean; content: Block[] }> = {
  kind: 'forge-edited',
  match(event) {
    const mark = editMarkOf(event)
    if (!mark) return undefined
    const isPrompt = event.type === 'user/message'
    const content = messageIn(event)?.content ?? []
    return { at: mark.shown + 0.05, data: { ...mark, seq: event.seq, isPrompt, content } }
  },
  Component({ dsh, sessionId, data: { shown, differs, seq, isPrompt, content } }) {
    const { edited, sees } = useTexts(dsh, TEXTS)
    const [isOpen, setOpen] = useState(false)
    if (!useIsNewest(`${sessionId} ${shown}`, seq) || !differs) return null
    const text = isOpen ? textOf(content) : ''
    return (
      <details
        className="forge-edited"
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
