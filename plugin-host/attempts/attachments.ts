// The images and files of a session, for the composer, its cards and sharing.
import { attachmentsOf, dataOf, messageIn } from '../../workers/engine/host.ts'
import type { HostAdapter, SessionLog } from '../adapter.ts'
import type { StoredAttachment } from '../protocol/logs.ts'
import { failed } from '../protocol/refusals.ts'

/** A branch inherits these from the session that started the subagents. */
export const subagentIdsIn = ({ events }: SessionLog) =>
  events.flatMap(({ type, data }) => (type === 'subagent/catalog' ? [(data as { childId: string }).childId] : []))

function attachmentsIn({ header, events }: SessionLog): StoredAttachment[] {
  // A turn that fails before its first step has its prompt only in the queue.
  const messages = events.flatMap((event) => messageIn(event) ?? dataOf(event, 'agent/inbox/spliced')?.inserted ?? [])
  const blocks = messages.flatMap(({ content }) => content)
  return (['image', 'file'] as const).flatMap((type) =>
    attachmentsOf(blocks, type).map((attachment) => ({ sessionId: header.id, type, attachment })),
  )
}

/** Those of its subagents too, unless DSH cannot load them. */
export async function listAttachments(dsh: HostAdapter, sessionId: string) {
  const found = new Map<string, StoredAttachment>()
  const ids = new Set([sessionId])
  for (const id of ids) {
    const log = await dsh.read(id).catch(() => undefined)
    if (!log) continue
    for (const each of attachmentsIn(log)) found.set(each.attachment.attachmentId, each)
    for (const child of subagentIdsIn(log)) ids.add(child)
  }
  return [...found.values()]
}

export async function readAttachment(dsh: HostAdapter, sessionId: string, attachmentId: string) {
  const { type, attachment } =
    attachmentsIn(await dsh.read(sessionId)).find((each) => each.attachment.attachmentId === attachmentId) ?? {}
  const data = attachment && (await (type === 'image' ? dsh.readImage(attachment) : dsh.readFile(attachment)))
  if (!data) throw failed(`DSH no longer has the attachment ${attachment?.name ?? attachmentId}`)
  return { data: Buffer.from(data).toString('base64') }
}
