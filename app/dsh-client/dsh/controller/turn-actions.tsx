// A turn's buttons go into DSH's row under the reply. A turn without a reply has no such row, and gets one of ours.
import type { ComponentType } from 'react'
import type { ClientAdapter, TurnProps } from '../../adapter.ts'
import { fillSlot } from '../core/slots.tsx'
import type { Context } from './api.ts'

interface TailProps {
  sessionId: string
  turn: { turn: number; data: { get(key: 'turn-tail'): Tail | undefined } }
  seq: number
}

interface Tail {
  closing: { finalNode: { messageId?: string } } | null
}

export function addTurnActions(ctx: Context, dsh: ClientAdapter, Actions: ComponentType<TurnProps>) {
  // DSH tells its row only of the reply, but draws the turn's tail just before it.
  const turnOfReply = new Map<string, Pick<TurnProps, 'turn' | 'seq'>>()
  const entry = { id: 'message-forge', order: 100 }

  fillSlot(ctx, 'conversation.chat.turnTail', entry, ({ sessionId, turn: { turn, data }, seq }: TailProps) => {
    const messageId = data.get('turn-tail')?.closing?.finalNode.messageId
    if (messageId === undefined)
      return <Actions key={sessionId} dsh={dsh} sessionId={sessionId} turn={turn} seq={seq} />
    turnOfReply.set(`${sessionId} ${messageId}`, { turn, seq })
    return null
  })
  fillSlot(
    ctx,
    'conversation.chat.assistant-actions',
    entry,
    ({ sessionId, messageId }: { sessionId: string; messageId: string }) => {
      const place = turnOfReply.get(`${sessionId} ${messageId}`)
      return place ? <Actions key={sessionId} dsh={dsh} sessionId={sessionId} {...place} isInDshRow /> : null
    },
  )
}
