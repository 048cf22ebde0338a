import { readFile } from 'node:fs/promises'
import { idOfSessionFolder, MAX_DECODED_BYTES, projectFolderOf, titleOf } from '../../workers/engine/host.ts'
import { listAttachments } from '../attempts/attachments.ts'
import { addToHistory } from '../history/entries.ts'
import type { Host } from '../host.ts'
import { type Handlers, HostRefusal } from '../protocol/endpoint.ts'
import { isPlace, type LOG_ENDPOINTS, type Place } from '../protocol/logs.ts'
import { importLog } from './import-log.ts'
import { copiesOf, listLogs, locate, readPiece } from './log-files.ts'
import { earlierRepair, filledIn } from './repairs.ts'
import { tooLarge, Uploads } from './uploads.ts'

const noWorkspace = () =>
  new HostRefusal('no-workspace', 'That workspace no longer exists. Choose another.', '该工作区已不存在。请另选一个。')

export function logHandlers(host: Host): Handlers<typeof LOG_ENDPOINTS> {
  const { dsh } = host
  const uploads = new Uploads()
  const takeAll = (files: { upload: string; name: string }[] = []) =>
    files.map(({ upload, name }) => ({ name, file: uploads.take(upload) }))

  async function ownLog(place: Place, cwd: string) {
    const { path, bytes } = await locate(dsh, place)
    if (bytes >= MAX_DECODED_BYTES) throw tooLarge()
    // If the header is lost, the log's place still tells whether this is its workspace.
    const hints = { sessionFolder: place[1], fileName: place[2], ...(place[0] === projectFolderOf(cwd) && { cwd }) }
    const file = new Blob([await readFile(path)])
    return { file, hints, isForeign: false, originalId: idOfSessionFolder(place[1]), subagents: [], media: [] }
  }

  return {
    'workspaces.list': () => dsh.workspaces(),
    'logs.list': ({ sessionId }) => listLogs(dsh, sessionId),
    'logs.copies': async ({ place }) => (await copiesOf(dsh, place)).map(({ name }) => name.split('/')).filter(isPlace),
    'logs.read': ({ place, offset }) => readPiece(dsh, place, offset),
    'logs.attachments': ({ sessionId }) => listAttachments(dsh, sessionId),
    'logs.upload'({ upload, offset, data }) {
      uploads.add(upload, offset, data)
      return null
    },
    async 'logs.import'({ from, copies: added, workspaceId, title }) {
      const workspace = dsh.workspaces().find(({ id }) => id === workspaceId)
      if (!workspace) throw noWorkspace()
      const log =
        'place' in from
          ? await ownLog(from.place, workspace.path)
          : {
              ...{ file: uploads.take(from.upload), hints: { fileName: from.fileName }, isForeign: true },
              ...{ subagents: takeAll(from.subagents), media: takeAll(from.media) },
            }
      const source = { ...log, cwd: workspace.path }
      const copies = [...('place' in from ? await copiesOf(dsh, from.place) : []), ...takeAll(added)]
      const { file, findings, restored } = await filledIn(source, copies)
      // A sound log is opened as a new session each time that is asked for.
      const isRepair = !log.isForeign && findings.some(({ impact }) => impact !== 'none')
      const { id, exists } = isRepair ? await earlierRepair(host, source, copies) : {}
      if (id && exists) return { sessionId: id, isEarlier: true, findings, restored }
      const { session, original } = await importLog(host, { ...source, file, title, id, isRepair })
      const [sessionId, variant] = [session.id, log.isForeign ? ('import' as const) : undefined]
      await addToHistory(
        host,
        { workspace: workspace.path, sessionId },
        { kind: 'repair', variant, title: titleOf(session.events())?.text, chat: { to: sessionId }, original },
      )
      return { sessionId, isEarlier: false, findings, restored }
    },
  }
}
