// A call together with its result, as the proposal looks at it.
import type { CallBlock, LoggedEvent } from '../api/messages.ts'
import type { Header } from '../api/types.ts'
import type { Dialect } from '../format/dialect.ts'
import { isCall, type Payloads } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import { isObject, type JsonObject } from '../json.ts'
import { editMarkOf } from '../session/edit-mark.ts'
import { replacedRange, Surface } from '../session/surface.ts'
import { textsOf } from '../session/text.ts'
import { dataOf } from '../session/turns.ts'

export interface ToolUse {
  name: string
  arguments: string
  /** The arguments, parsed. Empty if they are no JSON object. */
  fields: JsonObject
  texts: string[]
  isError: boolean
  /** What the tool keeps for display, such as the full path of a file. */
  meta: JsonObject
  /** It may be cut: it lies before the latest turn, holds only text, and is not the user's own edit. */
  isOpen: boolean
}

function fieldsOf(json: string) {
  try {
    const parsed: unknown = JSON.parse(json)
    return isObject(parsed) ? parsed : {}
  } catch {
    return {}
  }
}

/** `isOld` says that it lies before the latest turn that asked the model. A turn that carries an edit asks none. */
export function toolUseOf(
  call: Pick<CallBlock, 'name' | 'arguments'>,
  result: LoggedEvent,
  isOld: boolean,
  dialect: Dialect,
): ToolUse {
  const { message, meta } = result.data as Payloads['tool/result']
  const { content, isError = false } = dialect.outputOf(message)
  const texts = textsOf(content, 'text')
  return {
    name: call.name,
    arguments: call.arguments,
    fields: fieldsOf(call.arguments),
    texts,
    isError,
    meta: isObject(meta) ? meta : {},
    isOpen: isOld && texts.length === content.length && !editMarkOf(result)?.differs,
  }
}

/** Those that the model sees, in its order, of a valid log that is in memory. */
export function toolUsesIn({ header, events }: { header: Header; events: readonly LoggedEvent[] }) {
  const dialect = dialectOf(header.version)
  const surface = new Surface<LoggedEvent>()
  let latestTurn = 0
  for (const event of events) {
    latestTurn = dataOf(event, 'step/start')?.turn ?? latestTurn
    const range = replacedRange(event.surfaceOp)
    if (range) surface.replace(range, event)
    else if (event.surfaceOp) surface.append(event)
  }
  let calls: CallBlock[] = []
  return surface.nodes.flatMap((event) => {
    calls = dataOf(event, 'assistant/message')?.message.content.filter(isCall) ?? calls
    const result = dataOf(event, 'tool/result')
    const call = result && calls.find(({ id }) => id === result.message.source.callId)
    return call ? toolUseOf(call, event, result.turn < latestTurn, dialect) : []
  })
}
