// What the engine takes and gives. Everything here survives structured cloning.
import type { FindingCode, RefusalCode } from './codes.ts'

export type Params = Record<string, string | number>

/** Why the engine will not read or write a file. */
export interface Refusal {
  code: RefusalCode
  params: Params
}

export type Outcome<Value> = { ok: true; value: Value } | { ok: false; refusal: Refusal }

export interface Progress {
  phase: 'reading' | 'writing' | 'verifying' | 'searching'
  /** From 0 to 1 within the phase. It starts over when damage calls for another pass. */
  fraction: number
}

export interface Header {
  type: 'session'
  version: number
  id: string
  createdAt: number
  delegationDepth: number
  cwd?: string
  parentSession?: string
  agentPreset?: string
  origin?: string
  seedLength?: number
  isSeeded?: boolean
}

/** What is known about a log from outside its bytes. */
export interface Hints {
  fileName?: string
  /** The name of the folder that holds the file. Gives a lost header its id. */
  sessionFolder?: string
  /** The folder above that one. Give it only for a file inside a sessions folder: its place is then checked. */
  projectFolder?: string
  /** The working directory to use if the header is lost, such as a sibling session's. */
  cwd?: string
}

export interface Finding {
  code: FindingCode
  /** Fills the `{name}` slots of the code's texts. Values may come from the log: show them as text. */
  params: Params
  /** Where it lies, out of `LogSummary.fileBytes`. Exact for frames; estimated for a row inside them. */
  byte: number
  endByte: number
  /** The header is line 0, as DSH counts. */
  line?: number
  /** The nearest card. */
  card?: number
  /** The JSON that the repair takes out of the log, shortened if long. */
  removed?: string
}

export type CardKind =
  | 'turn-start'
  | 'turn-end'
  | 'step'
  | 'user'
  /** A message in the user's role that no person typed. */
  | 'injected'
  | 'assistant'
  | 'reasoning'
  | 'system'
  /** A call together with its result. */
  | 'tool'
  | 'request'
  | 'compaction'
  | 'queue'
  | 'event'

/** `live` is what the model sees next. `record` never reaches the model. */
export type CardState = 'live' | 'compacted' | 'replaced' | 'withdrawn' | 'queued' | 'record'

export interface Card {
  /** Its place in the full log, from 0. */
  index: number
  kind: CardKind
  state: CardState
  /** The turn it belongs to or follows; 0 before the first. */
  turn: number
  seq: number
  time: number
  /** The tool's name, the model, an injected message's source, a turn's end reason, or the event type. */
  label: string
  /** The start of its text, on one line. */
  preview: string
  /** DSH's estimate, at four characters a token. 0 for what the model never sees. */
  tokens: number
  /** For a tool card, the id of its result. */
  messageId?: string
  callId?: string
  isError?: true
  /** `changed` or `made` by the repair, or read from a frame whose checksum failed. */
  repair?: 'changed' | 'made' | 'unverified'
}

export interface Attachment {
  attachmentId: string
  name?: string
  mediaType?: string
  bytes?: number
}

export type CardPart =
  | { type: 'text' | 'reasoning' | 'system' | 'arguments' | 'output' | 'json'; text: string }
  | { type: 'image' | 'file'; attachment: Attachment }

export interface CardBody {
  parts: CardPart[]
  /** The events behind the card as indented JSON, each as the file stores it unless the repair changes it. */
  raw: string
}

export interface Turn {
  turn: number
  time: number
  /** The start of its first prompt. */
  preview: string
  /** The kind of its end reason, such as `completed` or `error`. */
  reason: string
  /** Its `turn-start` card. Its cards run up to the next turn's. */
  firstCard: number
  /** How much of it the model still sees. */
  tokens: number
  /** It was copied from the parent session. */
  inherited: boolean
  damaged: boolean
}

export type TokenGroup = 'system' | 'user' | 'injected' | 'assistant' | 'reasoning' | 'tool'

/** `unsupported` is an unknown format version: it is shown, and never rewritten. */
export type Health = 'healthy' | 'damaged' | 'unsupported'

export interface LogSummary {
  header: Header
  title?: string
  health: Health
  /** In file order, and at most 100 of a code. A healthy log has none, or only those of impact `none`. */
  findings: Finding[]
  findingCounts: Partial<Record<FindingCode, number>>
  /** Sizes after any outer wrapper, such as gzip, is taken off. */
  fileBytes: number
  decodedBytes: number
  events: number
  cards: number
  lastTime: number
  turns: Turn[]
  /** The estimate of the next request, by group. */
  tokens: Record<TokenGroup, number>
  /** The provider's own count of the last request. */
  lastInputTokens?: number
  contextWindow?: number
  model?: string
  /** Ids of the images and files that messages refer to. */
  attachments: string[]
}

export interface CardQuery {
  /** `context` is what the model sees next, in its order. */
  view: 'context' | 'log'
  /**
   * Words or "quoted phrases" that must all occur, as substrings in any case, and filters:
   * `role:assistant`, `tool:bash`, `turn:3`, `tokens:>2000`, `is:error`, `is:repaired`, `is:<state>`.
   */
  search?: string
  sort?: 'order' | 'size'
}

export interface RepairOptions {
  /** Keep the session's id, so that the output replaces the original. By default it is a new session. */
  keepId?: boolean
  cwd?: string
  /** Replaces the header's preset, for one that no longer exists. */
  agentPreset?: string
  /** Attachments that were deleted from disk. A note takes the place of each. */
  dropAttachments?: string[]
  /** Remove v4's tool-change messages, for a provider that rejects them. */
  dropToolChanges?: boolean
  /**
   * It is someone else's log: its queue and permissions stay behind. A shared session always counts as
   * one, and by default so does an export zip or a log that moves to another `cwd`, unless it keeps its id.
   */
  imported?: boolean
  /** Attachments of a shared session that the recipient's DSH has. A note takes the place of any other. */
  keepAttachments?: string[]
}

export interface WrittenLog {
  header: Header
  /** Where the file goes below a sessions folder: project key, session folder, file name. */
  path: [string, string, string]
  /** Verified: read back, it has no finding. */
  file: Blob
  /** What was wrong with the input. */
  findings: Finding[]
  findingCounts: Partial<Record<FindingCode, number>>
  /** The rules for someone else's log were applied. */
  imported?: boolean
}

export interface NamedFile {
  /** Its path inside the archive, or its own name. */
  name: string
  file: Blob
}

/** What a picked file holds: itself, or the contents of DSH's export zip. */
export interface Bundle {
  /** The main session first, then its subagents. */
  logs: NamedFile[]
  /** Images and other attachments. */
  media: NamedFile[]
  /** It came as an export zip or a shared page, so it may be someone else's. */
  imported?: true
}
