import type { JsonObject } from '../rows/json.ts'
import type { Message, Source, ToolOutput } from './events.ts'
import type { Fields } from './shape.ts'

/** All that differs between format versions. */
export interface Dialect {
  version: number
  /** DSH's migration admits only known events, keys and sources. */
  closed: boolean
  /** Chunks are events of their own, and not a `stream` inside the reply. */
  hasChunkEvents: boolean
  /** The system prompt is the first message, and not a part of the request header. */
  hasSystemMessages: boolean
  /** Where a fork's boundary is kept: in the header's `seedLength`, or in a marker event. */
  forkBoundary: 'header' | 'marker'
  /** DSH replays a fork's queue from the start of its log, and not from that boundary. */
  inheritsQueue?: true
  replaceKeys: readonly [start: string, end: string]
  /** The type of a sub-call's end. Its start adds `-start`. */
  subCallType: string
  /** Every known event type, with its payload. */
  payloads: Fields
  /** Types that came after the first release to write this version, which therefore needs them marked ignorable. */
  lateTypes?: readonly string[]
  /** Rewrites in place a shape that an early build wrote and that DSH still reads. Says whether it did. */
  modernise?: (row: JsonObject, sessionId: string) => boolean

  /** The source of what the named plugin injects, with any further `fields`. */
  pluginSource(plugin: string, fields?: JsonObject): Source
  systemSource: Source
  isCheckpoint(source: Source): boolean
  /** Whether `source` is spelled as this version requires. */
  admitsSource(source: Source): boolean
  toolMessage(id: string, output: ToolOutput): Message
  /** The live object that holds a tool message's answer. */
  outputOf(toolMessage: Message): ToolOutput
}
