import * as v from 'valibot'
import { parseLogName } from '../../workers/engine/format/location.ts'
import { endpoint } from './endpoint.ts'
import { count, id, type Workspace } from './shapes.ts'

const folderName = v.pipe(id, v.regex(/^(?!\.\.?$)[^/\\\0]+$/, 'Expected the name of one folder'))
const logName = v.pipe(
  id,
  v.check((name) => parseLogName(name) !== undefined, 'Expected the name of a session log'),
)

/** Below DSH's sessions folder: project folder, session folder, file name. */
const place = v.strictTuple([folderName, folderName, logName])
export type Place = v.InferOutput<typeof place>

export interface LogFile {
  place: Place
  /** Present if this is the file from which this DSH would load the session. */
  sessionId?: string
  bytes: number
  modifiedAt: number
  archived: boolean
}

export const LOG_ENDPOINTS = {
  /** Newest first. With `sessionId`, only the files of that session. */
  'logs.list': endpoint(v.object({ sessionId: v.optional(id) })).replies<LogFile[]>(),
  /** One piece, in base64. `bytes` is the size of the whole file. */
  'logs.read': endpoint(v.object({ place, offset: count })).replies<{ data: string; bytes: number }>(),
  /** The ids of the images in a session's messages. */
  'logs.images': endpoint(v.object({ sessionId: id })).replies<string[]>(),
  'logs.image': endpoint(v.object({ sessionId: id, attachmentId: id })).replies<{ data: string; mediaType: string }>(),
  /** Adds a piece, in base64, to the upload that the caller has named. */
  'logs.upload': endpoint(v.object({ upload: id, offset: count, data: v.string() })).replies<null>(),
  /** Stores an upload in DSH's attachments, for a log that is about to be imported. */
  'logs.keepImage': endpoint(v.object({ upload: id, mediaType: id })).replies<null>(),
  /** Makes a new session of a repaired copy. The log itself is only read. */
  'logs.import': endpoint(
    v.object({
      from: v.union([v.strictObject({ place }), v.strictObject({ upload: id, fileName: v.optional(id) })]),
      workspaceId: id,
      title: v.optional(id),
    }),
  ).replies<{ sessionId: string }>(),
  'workspaces.list': endpoint(v.object({})).replies<Workspace[]>(),
}
