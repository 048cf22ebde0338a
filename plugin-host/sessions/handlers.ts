import { readFile } from 'node:fs/promises'
import { titleOf } from '../../workers/engine/branch/cut.ts'
import { imagesOf } from '../../workers/engine/branch/images.ts'
import { imagesIn } from '../../workers/engine/format/attachments.ts'
import { dataOf } from '../../workers/engine/branch/turns.ts'
import { MAX_DECODED_BYTES } from '../../workers/engine/limits.ts'
import type { SessionLog } from '../adapter.ts'
import type { Host } from '../features.ts'
import { type Handlers, HostRefusal } from '../protocol/endpoint.ts'
import type { LOG_ENDPOINTS, Place } from '../protocol/logs.ts'
import { failed } from '../protocol/refusals.ts'
import { addToHistory } from '../rollback/history.ts'
import { importLog } from './import-log.ts'
import { listLogs, locate, readPiece } from './log-files.ts'
import { tooLarge, Uploads } from './uploads.ts'

const noWorkspace = () =>
  new HostRefusal('no-workspace', 'That workspace no longer exists. Choose another.', '该工作区已不存在。请另选一个。')

/** A turn that fails before its first step has its prompt only in the queue. */
const queuedImages = ({ events }: SessionLog) =>
  events
    .flatMap((event) => dataOf(event, 'agent/inbox/spliced')?.inserted ?? [])
    .flatMap(({ content }) => imagesIn(content))

export function logHandlers(host: Host): Handlers<typeof LOG_ENDPOINTS> {
  const { dsh } = host
  const uploads = new Uploads()

  async function ownLog(place: Place) {
    const { path, bytes } = await locate(dsh, place)
    if (bytes >= MAX_DECODED_BYTES) throw tooLarge()
    return {
      file: new Blob([await readFile(path)]),
      hints: { sessionFolder: place[1], fileName: place[2] },
      isForeign: false,
    }
  }

  return {
    'workspaces.list': () => dsh.workspaces(),
    'logs.list': ({ sessionId }) => listLogs(dsh, sessionId),
    'logs.read': ({ place, offset }) => readPiece(dsh, place, offset),
    'logs.images': async ({ sessionId }) => [...imagesOf(await dsh.read(sessionId)).keys()],
    async 'logs.image'({ sessionId, attachmentId }) {
      const log = await dsh.read(sessionId)
      const image =
        imagesOf(log).get(attachmentId) ?? queuedImages(log).find((each) => each.attachmentId === attachmentId)
      const data = image && (await dsh.readImage(image))
      if (!data) throw failed(`the image ${attachmentId} is gone`)
      return { data: Buffer.from(data).toString('base64'), mediaType: image.mediaType ?? 'image/png' }
    },
    'logs.upload'({ upload, offset, data }) {
      uploads.add(upload, offset, data)
      return null
    },
    async 'logs.keepImage'({ upload, mediaType }) {
      await dsh.saveImages([{ data: new Uint8Array(await uploads.take(upload).arrayBuffer()), mediaType }])
      return null
    },
    async 'logs.import'({ from, workspaceId, title }) {
      const log =
        'place' in from
          ? await ownLog(from.place)
          : { file: uploads.take(from.upload), hints: { fileName: from.fileName }, isForeign: true }
      const workspace = dsh.workspaces().find(({ id }) => id === workspaceId)
      if (!workspace) throw noWorkspace()
      const session = await importLog(dsh, { ...log, cwd: workspace.path, title })
      const [sessionId, variant] = [session.id, log.isForeign ? ('import' as const) : undefined]
      await addToHistory(
        host,
        { workspace: workspace.path, sessionId },
        { kind: 'repair', variant, title: titleOf(session.events())?.text, chat: { to: sessionId } },
      )
      return { sessionId }
    },
  }
}
