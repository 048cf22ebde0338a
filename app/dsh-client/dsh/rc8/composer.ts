import type { Composer } from '../../adapter.ts'
import { sessionOf } from '../core/api.ts'
import type { Context } from './api.ts'

export function composerOf(ctx: Context, sessionId: string): Composer {
  const { conversation } = ctx
  const input = conversation.input.for(ctx.sessions.scope(sessionId))
  return {
    read() {
      const { draft, imageIds } = input.state.getSnapshot()
      return { text: draft, files: conversation.draftImages(imageIds).map(({ file }) => file) }
    },
    write({ text, files }) {
      const added = conversation.createDraftImages(files)
      for (const id of input.state.getSnapshot().imageIds) input.removeImage(id)
      input.setDraft(text)
      input.addImages(added.map(({ id }) => id))
    },
    focus: () =>
      requestAnimationFrame(() => document.querySelector<HTMLElement>('[data-composer-card] textarea')?.focus()),
    warn: (text) => input.notify('error', text),
    watch: (listener) => input.state.subscribe(listener),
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
