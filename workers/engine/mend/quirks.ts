// Faults of single event types that no payload shape can express. They are mended on the row, before it is read.
import type { Entry } from '../format/events.ts'
import { isList, isName, isObject, type JsonObject } from '../rows/json.ts'
import type { Context } from './context.ts'

const DESCRIPTOR_VERSION = 3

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

export function mendQuirks(entry: Entry, context: Context) {
  const { value } = entry.row
  const { data } = value
  const { closed, hasSystemMessages, payloads, subCallType } = context.dialect
  const type = value.type as string
  if (type === 'assistant/chunk' || !isObject(data)) return

  const respelled =
    type in payloads
      ? type
      : type
          .replace(/^tool\/(code|ptc)-dispatch/, subCallType)
          .replace(/^compact\/(start|summary|prune|end)$/, 'compaction/$1')
  if (respelled !== type && value.ignorable !== true) {
    context.fixed('old-spelling', entry)
    value.type = respelled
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
