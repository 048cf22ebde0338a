import { fromBase64 } from '@exodus/bytes/base64.js'
import type { Block } from '../../workers/engine/format/events.ts'
import type { ClientAdapter, Draft } from './adapter.ts'
import { ask } from './hooks.ts'

/** The text and images of a prompt in that session. */
export async function draftOf(dsh: ClientAdapter, sessionId: string, content: Block[]): Promise<Draft> {
  const attachments = content.flatMap((block) => (block.type === 'image' ? [block.attachment] : []))
  const images = attachments.map(async ({ attachmentId, name = 'image' }) => {
    const { data, mediaType } = await ask(dsh, 'logs.image', { sessionId, attachmentId })
    return new File([fromBase64(data)], name, { type: mediaType })
  })
  const text = content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
  return { text, images: await Promise.all(images) }
}

/** Opens a session with `content` of a prompt in `from` added to its composer. */
export async function openWithPrompt(dsh: ClientAdapter, sessionId: string, from: string, content: Block[]) {
  const added = await draftOf(dsh, from, content)
  await dsh.openSession(sessionId)
  const composer = dsh.composer(sessionId)
  const { text, images } = composer.read()
  composer.write({ text: [text, added.text].filter(Boolean).join('\n\n'), images: [...images, ...added.images] })
  composer.focus()
}
