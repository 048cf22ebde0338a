import type { Attachment } from '../api/types.ts'
import { messageIn } from '../api/edit-mark.ts'
import type { Block } from '../format/events.ts'
import type { LoggedEvent } from './turns.ts'

export const imagesIn = (blocks: Block[]): Attachment[] =>
  blocks.flatMap((block) => {
    if (block.type === 'tool-result') return imagesIn(block.content)
    return block.type === 'image' ? [block.attachment] : []
  })

/** The images of every message, by id. */
export function imagesOf({ events }: { events: readonly LoggedEvent[] }) {
  const images = events.flatMap((event) => imagesIn(messageIn(event)?.content ?? []))
  return new Map(images.map((image) => [image.attachmentId, image]))
}
