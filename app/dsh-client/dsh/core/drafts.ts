import type { Block } from '../../../../workers/engine/format/events.ts'
import type { Draft } from '../../adapter.ts'
import { type Session, valueOf } from './api.ts'

export async function draftOf(session: Session, content: Block[]): Promise<Draft> {
  const attachments = content.flatMap((block) => (block.type === 'image' ? [block.attachment] : []))
  const images = attachments.map(async ({ attachmentId, name = 'image', mediaType }) => {
    const { data } = valueOf(await session.readAttachment(attachmentId))
    return new File([data], name, { type: mediaType })
  })
  const text = content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
  return { text, images: await Promise.all(images) }
}
