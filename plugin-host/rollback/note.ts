// After files change under a conversation that goes on, the model has to be told.
import { type Message, textBlock } from '../../workers/engine/format/events.ts'
import { dialectOf } from '../../workers/engine/format/versions.ts'
import type { HostAdapter } from '../adapter.ts'
import type { HistoryEntry } from '../checkpoints/types.ts'

const NAMED_FILES = 50
const VERBS = { delete: 'deleted', modify: 'changed', create: 'created' }

export function noteText(files: HistoryEntry['files']) {
  // A file's name must not pass for the note's own words or markup.
  const quoted = (path: string) => JSON.stringify(path).replaceAll('<', '\\u003c')
  return [
    '<system-reminder>',
    'The user restored files from a checkpoint. What this conversation says of them may be out of date, so read them again before you rely on them. Do not redo the changes unless asked.',
    ...files.slice(0, NAMED_FILES).map(({ kind, path }) => `- ${VERBS[kind]}: ${quoted(path)}`),
    ...(files.length > NAMED_FILES ? [`- and ${files.length - NAMED_FILES} more`] : []),
    '</system-reminder>',
  ].join('\n')
}

export async function tellModel(dsh: HostAdapter, sessionId: string, id: string, files: HistoryEntry['files']) {
  const session = await dsh.wake(sessionId).catch(() => undefined)
  // A session that no longer loads has no model to tell, and must not keep its files from coming back.
  if (!session) return
  const form = { form: 'notice', summary: 'Files were restored from a checkpoint' }
  const source = dialectOf(session.header.version).pluginSource('message-forge', form)
  const note: Message = { id, role: 'user', content: [textBlock(noteText(files))], source }
  if (!session.isIdle()) {
    session.inject(note)
    return session.flush()
  }
  await session.appendInCarrierTurn(() => [{ type: 'user/message', data: note, surfaceOp: 'append' }])
}
