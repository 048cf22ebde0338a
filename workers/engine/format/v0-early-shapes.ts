// Builds before 0.1.0 wrote some events differently. DSH converts them as it reads, so they are no damage.
import { isObject, type JsonObject } from '../json.ts'

function modernReason(reason: JsonObject): JsonObject | undefined {
  if (reason.kind === 'disposed') return { kind: 'aborted', reason: { kind: 'disposed' } }
  if (reason.kind === 'aborted' && !('reason' in reason)) return { kind: 'aborted', reason: { kind: 'legacy' } }
  if (reason.kind !== 'error' || !('step' in reason)) return undefined
  return { kind: 'error', error: reason.failure ?? { message: reason.message, code: reason.code ?? 'UNKNOWN' } }
}

function modernData(type: unknown, data: JsonObject, id: () => string): unknown {
  switch (type) {
    case 'turn/start':
      return 'trigger' in data ? { turn: data.turn } : undefined
    case 'turn/end': {
      const reason = isObject(data.reason) ? modernReason(data.reason) : undefined
      return reason && { ...data, reason }
    }
    case 'request/header': {
      if (!isObject(data.header) || !('messagePrefix' in data.header)) return undefined
      const { messagePrefix, ...header } = data.header
      return { ...data, header }
    }
    case 'steering/message':
      return data.message ?? { id: id(), role: 'user', content: data.content, source: data.source }
    case 'user/message':
      return 'id' in data || 'role' in data || !('source' in data) ? undefined : { ...data, id: id(), role: 'user' }
    case 'assistant/message': {
      if ('message' in data || !isObject(data.provenance)) return undefined
      const { content, provenance, ...rest } = data
      return { ...rest, message: { id: id(), role: 'assistant', content, source: { ...provenance, kind: 'model' } } }
    }
    case 'tool/result': {
      if ('message' in data || !('callId' in data)) return undefined
      const { callId, content, isError, ...rest } = data
      const output = { type: 'tool-result', toolCallId: callId, content, isError }
      return { ...rest, message: { id: id(), role: 'user', content: [output], source: { kind: 'tool', callId } } }
    }
    default:
      return undefined
  }
}

export function moderniseV0(row: JsonObject, sessionId: string) {
  const id = () => `legacy-message:${sessionId}:${String(row.seq)}`
  const data = isObject(row.data) ? modernData(row.type, row.data, id) : undefined
  if (data === undefined) return false
  row.data = data
  if (row.type === 'steering/message') row.type = 'user/message'
  return true
}
