import { messageIn } from '../api/edit-mark.ts'
import { imagesIn } from '../format/attachments.ts'
import type { LoggedEvent } from './turns.ts'

/** The images of every message, by id. */
export function imagesOf({ events }: { events: readonly LoggedEvent[] }) {
  const images = events.flatMap((event) => imagesIn(messageIn(event)?.content ?? []))
  return new Map(images.map((image) => [image.attachmentId, image]))
}
