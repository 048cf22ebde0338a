// What the engine takes and gives. Everything here survives structured cloning.
import type { FindingCode, Impact, RefusalCode, Release } from './codes.ts'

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
  /** The DSH that will read it. By default, the one that wrote it. */
  release?: Release
  /** What is wrong with its place, as only the folder around it shows. */
  placeFault?: Pick<Fault, 'code' | 'params'>
}

/** Something wrong with a log, before it is known what that does to DSH. */
export interface Fault {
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

export interface Finding extends Fault {
  impact: Impact
  /** A part of the error that DSH gives, if this is the fault that it names and its words are known. */
  dshError?: string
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
  /** The card that took it out of the context: a summary, or its own later version. 0 if none has. */
  hiddenBy: number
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
  /** As the chat counts, without the turns that only carried an edit. The log's own number may be higher. */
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

export interface Verdict {
  health: Health
  release: Release
  /** The worst of the findings'. */
  impact: Impact
  /** DSH 0.1.0 is meant, and 0.2 will refuse the log. */
  failsUpgrade: boolean
  /** In file order, and at most 100 of a code. A healthy log has none, or only those of impact `none`. */
  findings: Finding[]
  findingCounts: Partial<Record<FindingCode, number>>
}

export interface LogSummary extends Verdict {
  header: Header
  title?: string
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
  /** The workbench lists DSH's bookkeeping only when it is asked to. */
  withRecords?: boolean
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
  /** Refuse to write a session that would not be found: one without a working directory, or that keeps a lost id. */
  mustBeFound?: boolean
  /** Files that may hold what the log has lost: its older formats, its backups, its parent. Any other is ignored. */
  copies?: NamedFile[]
}

export interface Restored {
  name: string
  messages: number
  isParent: boolean
}

export interface WrittenLog {
  header: Header
  /** Where the file goes below a sessions folder: project key, session folder, file name. */
  path: [string, string, string]
  /** Verified: read back, it has no finding. */
  file: Blob
  /** What was wrong with the input, and for which DSH. */
  release: Release
  findings: Finding[]
  findingCounts: Partial<Record<FindingCode, number>>
  /** The copies from which lost messages came back. */
  restored?: Restored[]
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
