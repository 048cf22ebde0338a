// A prompt as its sender would send it again: text, mentions, images and files.
import { type Mention, withMentions } from '../api/mentions.ts'
import type { LoggedEvent, Message } from '../api/messages.ts'
import { editedVersions } from './edit-mark.ts'

/**
 * Every prompt that reached a step, by id, with the edits that were made in place. DSH logs a mention of a session as
 * plain text, and says which session it was in a message right after the prompt.
 */
export function promptsIn(events: readonly LoggedEvent[]) {
  const edited = editedVersions(events)
  const said = events.filter(({ type, surfaceOp }) => type === 'user/message' && surfaceOp === 'append')
  const prompts = new Map<string, Message>()
  for (const [at, event] of said.entries()) {
    const { id, source } = event.data as Message
    if (source.kind !== 'user') continue
    const prompt = (edited.get(id) ?? event).data as Message
    const next = (said[at + 1]?.data as Message | undefined)?.source
    const mentions = next?.kind === 'session-reference' && (next.references as Mention[] | undefined)
    prompts.set(id, mentions ? { ...prompt, content: withMentions(prompt.content, mentions) } : prompt)
  }
  return prompts
}
