// Our buttons beside DSH's card of changed files, and in its diff panel.
import type { ClientAdapter } from '../../adapter.ts'
import { RevertFile, TurnChanges } from '../../changes/TurnChanges.tsx'
import { fillSlot } from '../core/slots.tsx'
import type { Context } from './api.ts'

/** The panel tells only the address at which it opens the file. The list at the address beside it has the path. */
async function fileAt(actionUrl: string) {
  const response = await fetch(actionUrl.replace('changes.open', 'changes.summary'))
  if (!response.ok) throw new Error(await response.text())
  const { turn, files } = (await response.json()) as { turn: number; files: { path: string }[] }
  const index = Number(new URL(actionUrl, document.baseURI).searchParams.get('index'))
  return { turn, path: files[index]?.path ?? '.' }
}

export function addChanges(ctx: Context, dsh: ClientAdapter) {
  const entry = { id: 'message-forge-changes', order: 90 }
  fillSlot(
    ctx,
    'conversation.chat.turnTail',
    entry,
    (props: { sessionId: string; turn: { turn: number }; seq: number }) => (
      <TurnChanges key={props.sessionId} dsh={dsh} sessionId={props.sessionId} turn={props.turn.turn} seq={props.seq} />
    ),
  )
  fillSlot(ctx, 'deliverables.review.file.actions', entry, (props: { sessionId: string; actionUrl: string }) => (
    <RevertFile dsh={dsh} sessionId={props.sessionId} find={() => fileAt(props.actionUrl)} />
  ))
}
