// The outline beside DSH's chat lists every turn with its first prompt, also where an edit has made that untrue. It has
// no slot, so the chat is given hooks that correct what it reads.
import { type ComponentType, useMemo } from 'react'
import type { ClientAdapter } from '../../adapter.ts'
import { useTurnFacts } from '../../turns/facts.ts'
import type { ChatProps, Hook } from './chat-view.ts'

const isOutline = (value: unknown): value is { turn: number; prompt: string }[] =>
  Array.isArray(value) && ['turn', 'prompt', 'response'].every((key) => key in Object(value[0]))

export function withTrueOutline(dsh: ClientAdapter, Chat: ComponentType<ChatProps>) {
  return function ChatWithTrueOutline(props: ChatProps) {
    const { empty = [], edited = {} } = useTurnFacts(dsh, props.sessionId) ?? {}
    const corrections = JSON.stringify([empty, edited])
    const correcting = (useValue?: Hook): Hook | undefined =>
      useValue &&
      function useCorrected(...selection) {
        const value = useValue(...selection)
        return useMemo(
          () =>
            isOutline(value)
              ? value
                  .filter(({ turn }) => !empty.includes(turn))
                  .map((item) => ({ ...item, prompt: edited[item.turn] ?? item.prompt }))
              : value,
          [value, corrections],
        )
      }
    return <Chat {...props} useChat={correcting(props.useChat)} useProjection={correcting(props.useProjection)} />
  }
}
