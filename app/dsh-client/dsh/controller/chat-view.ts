// DSH's chat has no slot for its outline or its scroll position, so it is wrapped and given other props.
import type { ComponentType } from 'react'
import { guarded } from '../../Guard.tsx'
import type { Context } from './api.ts'

const SLOT = 'conversation.view'

export type Hook = (...selection: unknown[]) => unknown

/** A position is null at the end of the chat. */
export interface ScrollMemory {
  read(): unknown
  save(position: unknown): void
}

export interface ChatProps {
  sessionId: string
  useChat?: Hook
  useProjection?: Hook
  chatScroll?: ScrollMemory
}

export function wrapChat({ slots }: Context, wrap: (Chat: ComponentType<ChatProps>) => ComponentType<ChatProps>) {
  slots.inject(SLOT, () => {
    let restore: (() => void) | undefined
    function wrapOnce() {
      const entry = slots.entries<ChatProps>(SLOT).find(({ options }) => options.id === 'chat')
      if (restore || !entry) return
      const { component } = entry
      entry.component = wrap(component)
      restore = () => (entry.component = component)
    }
    guarded(wrapOnce)
    const stop = guarded(() => slots.subscribe(SLOT, () => guarded(wrapOnce)))
    return () => {
      stop?.()
      restore?.()
    }
  })
}
