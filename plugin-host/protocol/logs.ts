import * as v from 'valibot'
import { parseLogName } from '../../workers/engine/api/log-name.ts'
import type { Attachment, WrittenLog } from '../../workers/engine/api/types.ts'
import { endpoint } from './endpoint.ts'
import { count, id, type Workspace } from './shapes.ts'

const folderName = v.pipe(id, v.regex(/^(?!\.\.?$)[^/\\\0]+$/, 'Expected the name of one folder'))
const logName = v.pipe(
  id,
  v.check(
    (name) => parseLogName(name.replace(/(\.\d+)?\.bak$/, '')) !== undefined,
    'Expected the name of a session log, or of its backup',
  ),
)

/** Below DSH's sessions folder: project folder, session folder, file name. */
const place = v.strictTuple([folderName, folderName, logName])
export type Place = v.InferOutput<typeof place>

export const isPlace = (names: string[]): names is Place => v.is(place, names)

export interface LogFile {
  place: Place
  /** Present if this is the file from which this DSH would load the session. */
  sessionId?: string
  bytes: number
  modifiedAt: number
  archived: boolean
  /** A turn of it is under way. */
  running: boolean
}

export interface StoredAttachment {
  /** The session whose log refers to it. */
  sessionId: string
  type: 'image' | 'file'
  attachment: Attachment
}

export interface Imported extends Pick<WrittenLog, 'findings' | 'restored'> {
  sessionId: string
  /** The same log was repaired before, and this is that session. */
  isEarlier: boolean
}

/** Uploads, each with its path in the zip that it came from. */
const uploaded = v.optional(v.array(v.object({ upload: id, name: id })))

export const LOG_ENDPOINTS = {
  /** One file for each session, newest first. With `sessionId`, only that session's. */
  'logs.list': endpoint(v.object({ sessionId: v.optional(id) })).replies<LogFile[]>(),
  /** The files that may hold what this log has lost. */
  'logs.copies': endpoint(v.object({ place })).replies<Place[]>(),
  /** One piece, in base64. `bytes` is the size of the whole file. */
  'logs.read': endpoint(v.object({ place, offset: count })).replies<{ data: string; bytes: number }>(),
  /** The images and files in a session's messages, and in those of its subagents. */
  'logs.attachments': endpoint(v.object({ sessionId: id })).replies<StoredAttachment[]>(),
  /** Adds a piece, in base64, to the upload that the caller has named. */
  'logs.upload': endpoint(v.object({ upload: id, offset: count, data: v.string() })).replies<null>(),
  /** Makes a new session of a repaired copy. The log itself is only read. */
  'logs.import': endpoint(
    v.object({
      from: v.union([
        v.strictObject({ place }),
        v.strictObject({ upload: id, fileName: v.optional(id), subagents: uploaded, media: uploaded }),
      ]),
      /** Besides those that lie around a log of DSH's own. */
      copies: uploaded,
      workspaceId: id,
      title: v.optional(id),
    }),
  ).replies<Imported>(),
  'workspaces.list': endpoint(v.object({})).replies<Workspace[]>(),
}
