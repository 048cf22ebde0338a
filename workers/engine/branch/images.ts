import type { Attachment } from '../api/types.ts'
import type { Block, Message } from '../format/events.ts'
import type { LoggedEvent } from './turns.ts'

export const imagesIn = (blocks: Block[]): Attachment[] =>
  blocks.flatMap((block) => {
    if (block.type === 'tool-result') return imagesIn(block.content)
    return block.type === 'image' ? [block.attachment] : []
  })

/** The images of every message, by id. */
export function imagesOf({ events }: { events: readonly LoggedEvent[] }) {
  const messages = events
    .filter(({ surfaceOp }) => surfaceOp)
    .map(({ type, data }) => (type === 'user/message' ? (data as Message) : (data as { message: Message }).message))
  return new Map(messages.flatMap(({ content }) => imagesIn(content)).map((image) => [image.attachmentId, image]))
}
