// Faults of single event types that no payload shape can express. They are mended on the row, before it is read.
import type { Dialect } from '../format/dialect.ts'
import type { Entry } from '../format/events.ts'
import { hasKind } from '../format/source-shapes.ts'
import { isList, isName, isObject, type JsonObject } from '../json.ts'
import type { Context } from './context.ts'

const DESCRIPTOR_VERSION = 3
const TYPE_OF_SOURCE = new Map([
  ['model', 'assistant/message'],
  ['tool', 'tool/result'],
])

function mendDescriptor(data: JsonObject, closed: boolean) {
  const before = JSON.stringify(data)
  if (closed) data.version = DESCRIPTOR_VERSION
  // Without its settings a child cannot be continued, so one-shot is the safe guess.
  if (data.mode !== 'continuable') data.mode = 'one-shot'
  if (!isName(data.provider)) data.provider = 'unknown'
  if (data.mode === 'continuable' && !isName(data.label)) data.label = 'unlabelled subagent'
  if (closed && isName(data.agentProvider) !== isName(data.agentModel)) {
    delete data.agentProvider
    delete data.agentModel
  }
  return JSON.stringify(data) !== before
}

/** Drops from a request header what its version keeps elsewhere or leaves out. Returns the field. */
function mendRequestHeader(header: JsonObject, hasSystemMessages: boolean) {
  const isEmpty = (value: unknown) => typeof value === 'object' && value !== null && Object.keys(value).length === 0
  const config = isObject(header.config) ? header.config : {}
  return Object.keys(header).filter((field) => {
    const value = header[field]
    if (field === 'adapterDefaults' && isObject(value) && Object.keys(value).some((key) => !(key in config)))
      return true
    return hasSystemMessages && (field === 'system' || (['tools', 'adapterDefaults'].includes(field) && isEmpty(value)))
  })
}

/** The type of a message whose own is missing, or is wrong in one character. Any other may be a newer DSH's. */
export function garbledTypeOf({ type, data, surfaceOp, ignorable }: JsonObject) {
  if (surfaceOp === undefined || ignorable === true || !isObject(data)) return undefined
  const source = isObject(data.message) ? data.message.source : undefined
  const meant = data.role === 'user' ? 'user/message' : hasKind(source) ? TYPE_OF_SOURCE.get(source.kind) : undefined
  if (!meant || !isName(type)) return meant
  const wrongAt = Array.from(meant).findIndex((char, at) => char !== type[at])
  const isNear = Math.abs(type.length - meant.length) <= 1 && (wrongAt < 0 || type.endsWith(meant.slice(wrongAt + 1)))
  return isNear ? meant : undefined
}

/** From v2, the blocks of a reply are also in its stream. False if it has none. */
function restoreContent(data: JsonObject) {
  const records = isList(data.stream) ? data.stream.filter(isObject) : []
  const content = records.flatMap(({ chunk }) => (isObject(chunk) && isObject(chunk.block) ? [chunk.block] : []))
  if (content.length) data.message = { ...(isObject(data.message) && data.message), content: structuredClone(content) }
  return content.length > 0
}

const hasContent = (message: unknown) => isObject(message) && (isList(message.content) || isName(message.content))

function rightTypeOf(row: JsonObject, { payloads, subCallType }: Dialect) {
  const type = row.type as string
  if (type in payloads || row.ignorable === true) return type
  const respelled = type
    .replace(/^tool\/(code|ptc)-dispatch/, subCallType)
    .replace(/^compact\/(start|summary|prune|end)$/, 'compaction/$1')
  return garbledTypeOf(row) ?? respelled
}

export function mendQuirks(entry: Entry, context: Context) {
  const { value } = entry.row
  const { data } = value
  const { closed, hasSystemMessages } = context.dialect
  if (value.type === 'assistant/chunk' || !isObject(data)) return
  const type = rightTypeOf(value, context.dialect)
  if (type !== value.type) {
    if (value.surfaceOp === undefined) context.fixed('old-spelling', entry)
    else context.fixed('envelope', entry, { field: 'type' }, value.type)
    value.type = type
  }

  if (type === 'assistant/message') {
    if (!hasContent(data.message) && restoreContent(data)) context.fixed('reply-rebuilt', entry)
  } else if (type === 'subagent/descriptor') {
    if (mendDescriptor(data, closed)) context.fixed('descriptor', entry)
  } else if (type === 'request/header' && isObject(data.header)) {
    for (const field of mendRequestHeader(data.header, hasSystemMessages)) {
      context.fixed('invalid-field', entry, { field }, data.header[field])
      Reflect.deleteProperty(data.header, field)
    }
  } else if (type === 'compaction/summary' && closed && data.llmStreamCall && !isList(data.rawOutput)) {
    context.fixed('invalid-field', entry, { field: 'llmStreamCall' })
    delete data.llmStreamCall
  } else if (type === 'agent-preset/selected' && data.agentPreset === 'code' && !closed) {
    context.fixed('preset-retired', entry)
    data.agentPreset = 'ptc'
  }
}
