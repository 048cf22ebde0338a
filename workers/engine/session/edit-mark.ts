// Recognises the replacements that edits/in-place.ts writes. DSH's own pruning cites nothing but the version that it hides.
import type { LoggedEvent, Message } from '../api/messages.ts'
import { replacedRange } from './surface.ts'

export interface EditMark {
  /** The seq of the message's first version, which the chat shows. */
  shown: number
  /** False once the edit has been reverted. */
  differs: boolean
}

export function editMarkOf({ type, data, surfaceOp, sourceEventSeqs }: LoggedEvent): EditMark | undefined {
  const range = replacedRange(surfaceOp)
  if (!range || !Array.isArray(sourceEventSeqs)) return undefined
  const isPrompt = type === 'user/message' && (data as { source: { kind: string } }).source.kind === 'user'
  const cites = sourceEventSeqs as number[]
  if ((!isPrompt && type !== 'tool/result') || range.start !== range.end || cites.length < 2) return undefined
  return { shown: Math.min(...cites), differs: Math.max(...cites) !== range.start }
}

export function messageIn({ type, data, surfaceOp }: LoggedEvent) {
  if (!surfaceOp) return undefined
  return type === 'user/message' ? (data as Message) : (data as { message: Message }).message
}

/** What edits in place last made of each message, by its id. */
export const editedVersions = (events: readonly LoggedEvent[]) =>
  new Map(events.filter(editMarkOf).map((event) => [messageIn(event)?.id, event]))

/** Going back in a conversation must not bring back what the user has since taken out of its earlier messages. */
export function withLaterEdits(kept: LoggedEvent[], later: readonly LoggedEvent[]) {
  const edited = editedVersions(later)
  if (!edited.size) return kept
  return kept.map((event) => {
    const version = edited.get(messageIn(event)?.id)
    return version ? { ...event, data: version.data } : event
  })
}
