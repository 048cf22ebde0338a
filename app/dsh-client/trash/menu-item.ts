import type { ClientAdapter, SessionMenuItem } from '../adapter.ts'
import { openDialog } from '../iframe.ts'

export const deleteItem = (dsh: ClientAdapter): SessionMenuItem => ({
  id: 'message-forge-delete',
  label: { en: 'Delete session', zh: '删除会话' },
  icon: 'M3 6h18M8.5 6V3h7v3M5.5 6l1 15h11l1-15M10 11v5M14 11v5',
  choose: (sessionId) => openDialog(dsh, undefined, 'delete', { sessionIds: [sessionId] }),
})
