import { dialectOf, type Message, type Note, spellNote, textBlock } from '../workers/engine/host.ts'
import type { LiveSession } from './adapter.ts'

export function noteMessage(note: Note, formatVersion: number, id: string = crypto.randomUUID()): Message {
  const { text, fields } = spellNote(note)
  const source = dialectOf(formatVersion).pluginSource('message-forge', fields)
  return { id, role: 'user', content: [textBlock(text)], source }
}

export async function addNote(session: LiveSession, note: Message) {
  if (!session.isIdle()) {
    session.inject(note)
    return session.flush()
  }
  await session.appendBetweenTurns(() => [{ type: 'user/message', data: note, surfaceOp: 'append' }])
}
