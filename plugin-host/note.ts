import { dialectOf, type Message, type Note, spellNote, textBlock } from '../workers/engine/host.ts'

export function noteMessage(note: Note, formatVersion: number, id: string = crypto.randomUUID()): Message {
  const { text, fields } = spellNote(note)
  const source = dialectOf(formatVersion).pluginSource('message-forge', fields)
  return { id, role: 'user', content: [textBlock(text)], source }
}
