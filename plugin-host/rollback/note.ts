// After files change under a conversation that goes on, the model has to be told.
import type { Note } from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import { conversationOf } from '../attempts/conversations.ts'
import { passOnRevertNotes } from '../attempts/revert-notes.ts'
import type { HistoryEntry } from '../checkpoints/types.ts'
import type { Host } from '../host.ts'
import { addNote, noteMessage } from '../note.ts'

const VERBS = { delete: 'deleted', modify: 'changed', create: 'created' }

export async function tellModel(
  dsh: HostAdapter,
  sessionId: string,
  id: string,
  files: HistoryEntry['files'],
  opening: Note = { topic: 'restored', items: [] },
) {
  const session = await dsh.wake(sessionId).catch(() => undefined)
  // A session that no longer loads has no model to tell, and must not keep its files from coming back.
  if (!session) return
  const items = files.map(({ kind, path }) => ({ kind: VERBS[kind], name: path }))
  const note = noteMessage({ ...opening, items: [...opening.items, ...items] }, session.header.version, id)
  await addNote(session, note)
}

/** History can undo a revert that was made in another attempt, and the note is written there. */
export async function tellAttemptInView(host: Host, toldId: string) {
  const { current } = await conversationOf(host, toldId)
  if (current !== toldId) await passOnRevertNotes(host.dsh, await host.dsh.read(toldId), await host.dsh.read(current))
}
