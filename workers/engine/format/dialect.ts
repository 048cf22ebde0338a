import type { Message, Source, ToolOutput } from '../api/messages.ts'
import type { JsonObject } from '../json.ts'
import type { Fields } from './shape.ts'

/** All that differs between format versions. */
export interface Dialect {
  version: number
  /** DSH's migration admits only known events, keys and sources. */
  closed: boolean
  /** No upgrade follows it yet, and DSH releases keep adding to it without a new number. */
  isNewest?: true
  /** Chunks are events of their own, and not a `stream` inside the reply. */
  hasChunkEvents: boolean
  /** The system prompt is the first message, and not a part of the request header. */
  hasSystemMessages: boolean
  /** Where a fork's boundary is kept: in the header's `seedLength`, or in a marker event. */
  forkBoundary: 'header' | 'marker'
  /** DSH replays a fork's queue from the start of its log, and not from that boundary. */
  inheritsQueue?: true
  /** DSH 0.1.0 neither writes nor reads it. */
  needsRelease?: '0.2'
  /** A list of cited seqs may hold ranges. */
  hasSeqRanges?: true
  /** DSH refuses a `tool-result` block outside a tool's message. */
  refusesStrayResults?: true
  /** A fork closes the calls that were open at its boundary, with results whose ids start with `forked-`. */
  hasForkClosers?: true
  /** The values that a header's `origin` may have. */
  origins: readonly unknown[]
  /** Presets that DSH no longer has, with the one that took the place of each. */
  retiredPresets?: ReadonlyMap<string | undefined, string>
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
