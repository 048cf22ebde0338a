// DSH tells the model where it works, so a log that lost its header may still name the folder.
import { isJson, isObject, type JsonObject } from '../json.ts'
import { isAbsolutePath, projectFolderOf } from './location.ts'

const NAMED_CWD =
  /(?:session workspace|Current working directory): ("(?:[^"\\]|\\.)+")|working directory is (\S+?)\.?(?=\s|$)/g

/** Only DSH's own notes count: a person, a model or a tool may speak of any folder. */
function notesOf({ type, data }: JsonObject): unknown[] {
  if (!isObject(data)) return []
  if (type === 'request/header') return [isObject(data.header) && data.header.system]
  const message = type === 'system/message' ? data.message : type === 'user/message' ? data : undefined
  if (!isObject(message) || !isObject(message.source) || !Array.isArray(message.content)) return []
  const isNote = /system-prompt|runtime-context/.test(`${String(message.source.kind)} ${String(message.source.plugin)}`)
  return isNote ? message.content.map((block) => isObject(block) && block.text) : []
}

/** The first folder that the rows name. If the log lies in a project's folder, it must fit that. */
export function namedCwd(rows: JsonObject[], projectFolder?: string) {
  const notes = rows.flatMap(notesOf).filter((note) => typeof note === 'string')
  return Array.from(notes.join('\n').matchAll(NAMED_CWD), ([, quoted = '', bare = '']) =>
    isJson(quoted) ? (JSON.parse(quoted) as string) : bare,
  ).find((cwd) => isAbsolutePath(cwd) && [undefined, '_no-cwd', projectFolderOf(cwd)].includes(projectFolder))
}
