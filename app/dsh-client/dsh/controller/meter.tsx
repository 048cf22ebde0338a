import type { ClientAdapter } from '../../adapter.ts'
import { FreeButton } from '../../context/FreeButton.tsx'
import { fillSlot } from '../core/slots.tsx'
import type { Context } from './api.ts'

/** Last in the row below the composer, which DSH ends with its context meter. */
export const addBesideMeter = (ctx: Context, dsh: ClientAdapter) =>
  fillSlot(
    ctx,
    'conversation.composer.dock',
    { id: 'message-forge-free', order: 100 },
    ({ sessionId }: { sessionId: string }) => <FreeButton key={sessionId} dsh={dsh} sessionId={sessionId} />,
  )
