// Opens a session. One that takes another's place gets its position in the sidebar and in the chat, which DSH keeps in
// the browser.
import type { ComponentType } from 'react'
import type { Succession } from '../../adapter.ts'
import { guarded } from '../../Guard.tsx'
import type { Context } from './api.ts'
import type { ChatProps, ScrollMemory } from './chat-view.ts'

type Orders = Record<string, string[]>

interface SidebarStore {
  create(): { getSnapshot(): { sessionOrderByAccount: Orders }; actions: { syncSessionOrders(orders: Orders): void } }
}

const memories = new Map<string, ScrollMemory>()
/** The positions of chats that have not been drawn since they got them. */
const inherited = new Map<string, unknown>()

export const withInheritedScroll = (Chat: ComponentType<ChatProps>) =>
  function ChatWithInheritedScroll(props: ChatProps) {
    const { sessionId, chatScroll } = props
    if (chatScroll) memories.set(sessionId, chatScroll)
    // The chat reads it in its first effect, which runs ahead of any of ours.
    if (inherited.has(sessionId)) chatScroll?.save(inherited.get(sessionId))
    inherited.delete(sessionId)
    return <Chat {...props} />
  }

/** DSH ignores this unless the user orders the sidebar by hand. */
function takeRowOf({ slots }: Context, from: string, to: string) {
  const sidebar = (slots.entries('sidebar.workspaces')[0]?.store as SidebarStore).create()
  const orders = Object.entries(sidebar.getSnapshot().sessionOrderByAccount)
    .filter(([, ids]) => ids.includes(from))
    .map(([group, ids]) => [group, ids.flatMap((id) => (id === from ? [to, from] : id === to ? [] : id))] as const)
  sidebar.actions.syncSessionOrders(Object.fromEntries(orders))
}

export async function show(ctx: Context, sessionId: string, succession?: Succession) {
  const navigation = ctx.get('uiWorkspace')
  if (!navigation) throw new Error('This DSH lets no plugin open a session. Choose it in the sidebar.')
  if (!succession) {
    navigation.openSession(sessionId)
    return
  }

  const { from } = succession
  const position = memories.get(from)?.read() ?? null
  const seq = succession.seq ?? (position ? ctx.sessions.binding(from)?.session.baseSeq : undefined)
  inherited.set(sessionId, position)
  guarded(() => takeRowOf(ctx, from, sessionId))
  const held = ctx.sessions.retain(sessionId, { source: 'messageForge' })
  try {
    // A session that fails to load is opened all the same, and DSH says why.
    if (seq !== undefined)
      await held.ready.then(() => ctx.sessions.binding(sessionId)?.session.loadThrough(seq)).catch(() => undefined)
    navigation.openSession(sessionId)
  } finally {
    held.release()
  }
}
