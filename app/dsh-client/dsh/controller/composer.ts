import type { PromptPart } from '../../../../plugin-host/protocol/shapes.ts'
import type { Composer } from '../../adapter.ts'
import { languageOf, sessionOf } from '../core/api.ts'
import type { Context, Submission } from './api.ts'

const NO_NEW_FILES = {
  en: 'An edited prompt keeps its files, but takes no new ones. Remove the file, and send it with the next prompt.',
  zh: '编辑后的提示词会保留原有文件，但不能添加新文件。请移除该文件，随下一条提示词发送。',
}

/** The composer has no hook for sending. Properties of the instance hide the methods that it calls. */
function shadow(target: object, name: string, value: unknown) {
  Reflect.set(target, name, value)
  return () => Reflect.get(target, name) === value && Reflect.deleteProperty(target, name)
}

/** DSH first shows an echo of the prompt, and waits for the log to replace it. A diverted prompt gets none. */
function divert(session: object, send: (content: PromptPart[]) => Promise<string | undefined>) {
  const begun = new Map<string, Submission>()
  let count = 0
  let isOver = false

  function retire(requestId: string, isTaken: boolean) {
    const submission = begun.get(requestId)
    if (isTaken) submission?.onAccept?.()
    submission?.onRetire?.(isTaken ? { reason: 'observed', attachments: [] } : { reason: 'failed' })
    begun.delete(requestId)
    if (isOver && !begun.size) restorePrompt()
  }
  async function prompt(content: PromptPart[], _mode: string, _signal: unknown, requestId = '') {
    const message = await send(content)
    retire(requestId, !message)
    return message
      ? { ok: false, error: { code: 'gateway/internal', message, details: {} } }
      : { ok: true, value: { accepted: true } }
  }
  const restorePrompt = shadow(session, 'prompt', prompt)
  const restoreBegin = shadow(session, 'beginSubmission', (submission: Submission) => {
    const requestId = `message-forge-${count++}`
    begun.set(requestId, submission)
    return { requestId, abandon: () => retire(requestId, false) }
  })

  return () => {
    isOver = true
    restoreBegin()
    // A prompt that has begun as an edit must not end as a new turn.
    if (!begun.size) restorePrompt()
  }
}

/** After 0.1.7, DSH uploads an image as it is added, and then sends only a receipt. Without that, it sends the bytes. */
function keepImagesInline({ conversation }: Context, sessionId: string) {
  const create = conversation.createDrafts.bind(conversation)
  conversation.createDrafts = (id, files, uploadsImages) => create(id, files, uploadsImages && id !== sessionId)
  return () => Reflect.deleteProperty(conversation, 'createDrafts')
}

export function composerOf(ctx: Context, sessionId: string): Composer {
  const { conversation } = ctx
  const session = sessionOf(ctx, sessionId)
  const input = conversation.input.for(ctx.sessions.scope(sessionId))
  const attached = () => input.state.getSnapshot().attachmentIds

  function refuseFiles() {
    const why = NO_NEW_FILES[languageOf(ctx)]
    input.notify('error', why)
    return Promise.resolve(why)
  }

  return {
    read: () => ({
      text: input.state.getSnapshot().draft,
      images: conversation.resolveDraftAttachments(attached()).map(({ file }) => file),
    }),
    write({ text, images }) {
      for (const id of attached()) if (input.removeAttachment(id)) conversation.releaseDraftAttachment(id)
      input.setDraft(text)
      input.addAttachments(conversation.createDrafts(sessionId, images).map(({ id }) => id))
    },
    focus: () =>
      requestAnimationFrame(() => {
        if (input.focus) input.focus()
        else document.querySelector<HTMLElement>('[data-composer-card] [contenteditable]')?.focus()
      }),
    divert(send) {
      // An uploaded file is a receipt that only this session can redeem.
      const hasFiles = (content: { type: string }[]) => content.some(({ type }) => type === 'file')
      const stops = [
        divert(session, (content) => (hasFiles(content) ? refuseFiles() : send(content))),
        keepImagesInline(ctx, sessionId),
      ]
      return () => stops.forEach((stop) => stop())
    },
  }
}
