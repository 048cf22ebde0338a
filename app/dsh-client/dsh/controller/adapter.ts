// The Client adapter for DSH 0.2 and later, which has a session controller.
import type { Message } from '../../../../workers/engine/api/messages.ts'
import { guarded } from '../../Guard.tsx'
import { CORE_SERVICES, coreAdapter } from '../core/adapter.tsx'
import { definitionOf, type RowContext } from '../core/rows.ts'
import type { Context } from './api.ts'
import { addChanges } from './changes.tsx'
import { wrapChat } from './chat-view.ts'
import { composerOf } from './composer.ts'
import { drawEditDiffs } from './edit-view.tsx'
import { addBesideMeter } from './meter.tsx'
import { withTrueOutline } from './outline.tsx'
import { addPicker } from './picker.ts'
import { addToSessionMenu } from './session-menu.tsx'
import { addSettings } from './settings-view.tsx'
import { show, withInheritedScroll } from './show.tsx'
import { addTurnActions } from './turn-actions.tsx'

export const SERVICES = [...CORE_SERVICES, 'uiConversation']

/** A row below a prompt counts as input, and so is neither folded away nor put under the turn's heading. */
function placeOf({ start }: RowContext) {
  const isPrompt = start?.event.type === 'user/message' && (start.event.data as Message).source.kind === 'user'
  const isBetweenTurns = start?.event.type === 'user/message' && start.location.kind !== 'step'
  if (!start || isBetweenTurns) return { location: { kind: 'session' } }
  return { location: start.location, groupTree: isPrompt ? 'input' : undefined }
}

export function createAdapter(ctx: Context) {
  const { sessions } = ctx
  const dsh = coreAdapter(ctx, {
    // Relative, because DSH may be mounted below a path.
    appUrl: 'api/message-forge/index.html',
    post: (name, request) => ctx.connection.rpc.call('/api', 'message-forge-rpc/call', { name, request }),
    defineRow: (row) => ctx.uiConversation.events.register(definitionOf(row, placeOf)),
    addTurnActions: (adapter, Actions) => addTurnActions(ctx, adapter, Actions),
    show: (sessionId, succession) => show(ctx, sessionId, succession),
    hasComposer: ['createDrafts', 'resolveDraftAttachments'].every((name) => name in ctx.conversation),
    watchSession(sessionId, listener) {
      const binding = sessions.binding(sessionId)
      // The pieces of a reply that is being streamed come as transient events, which are not in the log.
      const isTransient = () => binding?.eventSource.getSnapshot().change?.entries?.[0]?.type === 'transient'
      const stops = [
        binding?.session.subscribe(listener),
        binding?.eventSource.subscribe(() => isTransient() || listener()),
      ]
      return () => stops.forEach((stop) => stop?.())
    },
    composer: (sessionId) => composerOf(ctx, sessionId),
  })
  dsh.addToSessionMenu = (item) => addToSessionMenu(ctx, dsh, item)
  guarded(() => drawEditDiffs(ctx, dsh))
  guarded(() => addChanges(ctx, dsh))
  guarded(() => addSettings(ctx, dsh))
  guarded(() => wrapChat(ctx, (Chat) => withTrueOutline(dsh, withInheritedScroll(Chat))))
  dsh.addPicker = (picker) => addPicker(ctx, picker)
  guarded(() => addBesideMeter(ctx, dsh))
  return dsh
}
