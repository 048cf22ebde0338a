import type { Block } from '../../../workers/engine/format/events.ts'
import type { Composer, Draft } from '../adapter.ts'
import { type Context, sessionOf, valueOf } from './rc8-api.ts'

export function composerOf(ctx: Context, sessionId: string): Composer {
  const { conversation } = ctx
  const input = conversation.input.for(ctx.sessions.scope(sessionId))
  return {
    read() {
      const { draft, imageIds } = input.state.getSnapshot()
      return { text: draft, images: conversation.draftImages(imageIds).map(({ file }) => file) }
    },
    write({ text, images }) {
      const added = conversation.createDraftImages(images)
      for (const id of input.state.getSnapshot().imageIds) input.removeImage(id)
      input.setDraft(text)
      input.addImages(added.map(({ id }) => id))
    },
    focus: () =>
      requestAnimationFrame(() => document.querySelector<HTMLElement>('[data-composer-card] textarea')?.focus()),
    divert(send) {
      // The composer has no hook for sending. A property of the instance hides the method that it calls.
      const session = sessionOf(ctx, sessionId)
      session.prompt = async (content) => {
        const message = await send(content)
        return message
          ? { ok: false, error: { code: 'internal', message, details: {} } }
          : { ok: true, value: { accepted: true } }
      }
      return () => void Reflect.deleteProperty(session, 'prompt')
    },
  }
}

export async function draftOf(ctx: Context, sessionId: string, content: Block[]): Promise<Draft> {
  const attachments = content.flatMap((block) => (block.type === 'image' ? [block.attachment] : []))
  const images = attachments.map(async ({ attachmentId, name = 'image', mediaType }) => {
    const { data } = valueOf(await sessionOf(ctx, sessionId).readAttachment(attachmentId))
    return new File([data], name, { type: mediaType })
  })
  const text = content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
  return { text, images: await Promise.all(images) }
}
