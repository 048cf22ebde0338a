import type { PromptPart } from '../../../../plugin-host/protocol/shapes.ts'
import { mentionLinksIn } from '../../../../workers/engine/api/mentions.ts'
import type { Composer } from '../../adapter.ts'
import { sessionOf } from '../core/api.ts'
import type { Context, Submission } from './api.ts'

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

/** After 0.2.1, DSH uploads an image as it is added, and then sends only a receipt. Without that, it sends the bytes. */
function keepImagesInline({ conversation }: Context, sessionId: string) {
  const create = conversation.createDrafts.bind(conversation)
  conversation.createDrafts = (id, files, uploadsImages) => create(id, files, uploadsImages && id !== sessionId)
  return () => Reflect.deleteProperty(conversation, 'createDrafts')
}

/** Makes each link to a session the chip that the user had picked. */
const chipsIn = (text: string) =>
  mentionLinksIn(text).map(({ link, index, label }) => ({
    source: 'reference',
    appearance: 'session',
    ref: link,
    clipboardText: link,
    offset: index,
    length: link.length,
    label,
  }))

export function composerOf(ctx: Context, sessionId: string): Composer {
  const { conversation } = ctx
  const session = sessionOf(ctx, sessionId)
  const input = conversation.input.for(ctx.sessions.scope(sessionId))
  const attached = () => input.state.getSnapshot().attachmentIds

  /** DSH drops a draft's attachments with its session, as soon as the user looks at another. */
  function holdWhileAttached() {
    const reference = ctx.sessions.retain(sessionId, { source: 'messageForge' })
    const stop = input.state.subscribe(() => {
      if (attached().length > 0) return
      stop()
      reference.release()
    })
  }

  return {
    read: () => ({
      text: input.state.getSnapshot().draft,
      files: conversation.resolveDraftAttachments(attached()).map(({ file }) => file),
    }),
    write({ text, files }) {
      for (const id of attached()) if (input.removeAttachment(id)) conversation.releaseDraftAttachment(id)
      input.setDraft({ text, references: chipsIn(text) })
      input.addAttachments(conversation.createDrafts(sessionId, files).map(({ id }) => id))
      if (files.length > 0) holdWhileAttached()
    },
    focus: () => requestAnimationFrame(() => input.focus()),
    warn: (text) => input.notify('error', text),
    watch: (listener) => input.state.subscribe(listener),
    confirmSending(confirm) {
      const send = conversation.sendSession.bind(conversation)
      conversation.sendSession = async (to, ...prompt) =>
        to.sessionId !== sessionId || (await confirm()) ? send(to, ...prompt) : { kind: 'error' }
      return () => Reflect.deleteProperty(conversation, 'sendSession')
    },
    divert(send) {
      const stops = [divert(session, send), keepImagesInline(ctx, sessionId)]
      return () => stops.forEach((stop) => stop())
    },
  }
}
