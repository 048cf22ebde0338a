// Messages and events, as every layer sees them.
import type { JsonObject } from '../json.ts'
import type { Attachment } from './types.ts'

export interface TextBlock {
  type: 'text' | 'reasoning'
  text: string
}
export interface CallBlock {
  type: 'tool-call'
  id: string
  name: string
  arguments: string
}
/** A tool's answer. Up to v3 it is a block of its message; in v4 these are fields of the message itself. */
export interface ToolOutput {
  toolCallId: string
  content: Block[]
  isError?: boolean
}
export type Block =
  | TextBlock
  | CallBlock
  | ({ type: 'tool-result' } & ToolOutput)
  | { type: 'image' | 'file'; attachment: Attachment }
  | { type: 'tool-addition' | 'tool-removal' }

export interface Source extends JsonObject {
  kind: string
  plugin?: string
  provider?: string
  model?: string
  callId?: string
}

export interface Message {
  /** Empty until the mender has found or made one. */
  id: string
  role: string
  content: Block[]
  source: Source
}

/** An event as DSH hands it over in memory. */
export interface LoggedEvent {
  type: string
  seq: number
  time: number
  data: unknown
  surfaceOp?: unknown
  sourceEventSeqs?: unknown
}

export const isBlank = (text: string) => !/\S/.test(text)
