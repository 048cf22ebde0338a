// Prompts from the log, as the composer holds them.
import { fromBase64 } from '@exodus/bytes/base64.js'
import type { Block } from '../../workers/engine/api/messages.ts'
import type { Attachment } from '../../workers/engine/api/types.ts'
import { textOf } from '../../workers/engine/session/text.ts'
import type { ClientAdapter } from './adapter.ts'
import { ask, reasonOf } from './hooks.ts'

const attachmentIds = new WeakMap<File, string>()

/** Nothing for a file that the user has added since. */
export const attachmentIdOf = (file: File) => attachmentIds.get(file)

async function fileOf(dsh: ClientAdapter, sessionId: string, { attachmentId, name = 'image', mediaType }: Attachment) {
  const { data } = await ask(dsh, 'turn.attachment', { sessionId, attachmentId })
  const file = new File([fromBase64(data)], name, { type: mediaType })
  attachmentIds.set(file, attachmentId)
  return file
}

/** A prompt of that session. `lost` says why some of its attachments are not there. */
export async function draftOf(dsh: ClientAdapter, sessionId: string, content: Block[]) {
  const attachments = content.flatMap((block) => ('attachment' in block ? [block.attachment] : []))
  const fetched = await Promise.allSettled(attachments.map((attachment) => fileOf(dsh, sessionId, attachment)))
  return {
    text: textOf(content),
    files: fetched.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : [])),
    lost: fetched.flatMap((each) => (each.status === 'rejected' ? [reasonOf(each.reason)] : [])).join(' '),
  }
}
