// All that the Host's features know of DSH. dsh/ holds one implementation for each generation of DSH's services.
import type { Attachment, Header, LoggedEvent, Message } from '../workers/engine/host.ts'
import type { Activity } from './protocol/attempts.ts'
import type { ModelChoice, ModelGroup, Workspace } from './protocol/shapes.ts'
import type { StoredSessions } from './stored-sessions.ts'

export type { LoggedEvent }

export interface SessionLog {
  header: Header
  /** Frozen, and numbered from 0. */
  events: readonly LoggedEvent[]
}

/** An event without its `seq` and `time`, spelled as the session's format version spells it. */
export type PlannedEvent = Omit<LoggedEvent, 'seq' | 'time'>

/** A session that DSH has loaded. */
export interface LiveSession {
  readonly id: string
  readonly header: Header
  events(): readonly LoggedEvent[]
  /** Where it works now, which the model can change in the middle of a turn. */
  directory(): string | undefined
  /** The seqs of the events that the model sees, in its order. */
  surface(): readonly number[]
  /** No turn runs, and no prompt waits. */
  isIdle(): boolean
  /** Queues a prompt whose attachments DSH has stored already. */
  followUp(message: Message): void
  /** Starts a turn for this prompt, ahead of those that wait since a stop. Refuses while a turn runs. */
  sendFirst(message: Message): void
  /** Queues a note for the model's next request, and starts no turn. */
  inject(message: Message): void
  /** The labels of its background jobs that have not ended. */
  jobs(): string[]
  /** Lets a goal that has stopped go on. False if there is none that can. */
  resumeGoal(): boolean
  rename(title: string): void
  flush(): Promise<void>
  /** Holds new prompts back until `job` ends. Refuses if the session is busy. */
  exclusively<Result>(job: () => Promise<Result>): Promise<Result>
  /**
   * Has DSH open a turn that never reaches the model, and appends what `plan` returns. `plan` runs inside that turn,
   * and is given the seq of its first event. Refuses if the session is busy. If `plan` throws or DSH would reject one
   * of its events, none is written. DSH does not check types, order or pairing: dry-run those with `rewriteEvents`.
   * Each replacement gets DSH's price claim before it, so a plan that has one must not cite its own events.
   * Several plans get a turn each, and a prompt that arrives meanwhile runs after the last.
   */
  appendInCarrierTurn(...plans: ((place: { turn: number; seq: number }) => PlannedEvent[])[]): Promise<void>
  /** The same without a turn, which only messages of the user's role can do without. */
  appendBetweenTurns(plan: () => PlannedEvent[]): Promise<void>
}

export interface NewSession {
  id: string
  /** Valid, numbered from 0, with every turn closed. Prompts that are queued in it never run. */
  seed: readonly LoggedEvent[]
  cwd?: string
  parentSession?: string
  /** Used unless the seed selects another. */
  agentPreset?: string
  /** By default, that of the seed's last request. The default for new sessions stays as it is. */
  model?: ModelChoice
}

export interface NewImage {
  data: Uint8Array
  mediaType: string
  name?: string
}

export interface StepStart {
  session: LiveSession
  /** What the step takes from the queue. */
  messages: readonly Message[]
  turn: number
  step: number
}

export interface ToolCall {
  session: LiveSession
  /** In the log. For a call that code makes, it is that of the code's own call. */
  id?: string
  name: string
  arguments: unknown
}

export interface JobChange {
  sessionId: string
  id: string
  /** Such as `bash`. */
  kind: string
  label: string
  isRunning: boolean
}

export interface Command {
  name: string
  description: string
  /** Returns the text to show. A `HostRefusal` is shown as an error. */
  run(session: LiveSession, input: string): Promise<string>
}

export interface Archive {
  ids(): readonly string[]
  /** Passes over a session that no longer exists. Refuses one for which something is under way. */
  add(sessionId: string): Promise<void>
  remove(sessionId: string): Promise<void>
}

/** What DSH keeps going for a session between its turns, and its pin. */
export interface Activities {
  /** What is under way. It does not load the session. */
  of(sessionId: string): Promise<Activity[]>
  /** Whether these events started it, or gave it work. */
  isStartedIn(events: readonly LoggedEvent[], activity: Activity): boolean
  /** The jobs and subagents that a model which has seen these events still counts on. */
  openIn(events: readonly LoggedEvent[]): Activity[]
  /** Resolves when they have ended. The session takes no turn because of it. */
  stop(sessionId: string, activities: Activity[]): Promise<void>
  /** The titles of the reminders that `kept` made and `dropped` deleted. DSH keeps nothing to bring them back from. */
  remindersDeleted(dropped: readonly LoggedEvent[], kept: readonly LoggedEvent[]): string[]
  moveReminder?(id: string, to: string): Promise<void>
  /** Starts the reminders again that `stop` stopped. With `heir`, only those that it takes, and in that session. */
  resumeReminders(sessionId: string, heir?: { sessionId: string; takes(reminder: Activity): boolean }): Promise<void>
  /** Does nothing unless `from` is pinned. */
  movePin(from: string, to: string): Promise<void>
}

export type RowConfig = Record<string, unknown>

export interface DshFacts {
  version?: string
  /** Whether it has what is needed to make a session from a seed, and to write into a loaded one. */
  canBranch: boolean
  canAppend: boolean
  hasCommands: boolean
  editTool: { isLoaded: boolean; problem?: string }
}

/** Methods throw `HostRefusal` for what a user can cause. Optional members are capabilities that a DSH may lack. */
export interface HostAdapter {
  /** The service by which this adapter was chosen. */
  readonly name: string
  facts(): DshFacts
  /** Resolves when all of DSH's plugins have loaded, its presets and models among them. */
  whenStarted(): Promise<void>
  /** The format version that this DSH writes. */
  readonly formatVersion: number
  /** Brings a valid log of an older format to that version. */
  upgrade?(log: SessionLog): Promise<SessionLog>
  /** Those that this DSH admits in that version. */
  knownEventTypes?(): Promise<string[] | undefined>
  /** Stores an attached file, which DSH names by its content. */
  saveFile?(data: Uint8Array, name?: string): Promise<Attachment>
  /** Stores valid logs as the subagents of a loaded session, or of one another. None of them starts. */
  addSubagents?(sessionId: string, logs: SessionLog[]): Promise<void>
  /** Whether requests to DeepSeek carry the part of their session's log that it has not been sent yet. */
  uploadsLogs?(): boolean
  /** `$DSH_HOME/message-forge`, for our own records. It may not exist yet. */
  readonly dataFolder: string
  /** The configuration of our plugin rows, by their ids. A row that is off has none. A change starts its plugin anew. */
  readonly config?: {
    read(row: string): RowConfig | undefined
    change(row: string, change: (config: RowConfig) => RowConfig): Promise<void>
  }
  /** The folder of project folders, if logs are files. */
  sessionsFolder(): string | undefined

  /** Does not load the session. */
  read(sessionId: string): Promise<SessionLog>
  live(sessionId: string): LiveSession | undefined
  liveSessions(): LiveSession[]
  /** Loads the session if need be. */
  wake(sessionId: string): Promise<LiveSession>
  /** Resolves when the session is on disk and in the workspace of its `cwd`. `begin` runs ahead of those waits. */
  create(session: NewSession, begin?: (session: LiveSession) => unknown): Promise<LiveSession>

  /** The model that the user chose for a loaded session, which its log may not show yet. */
  chosenModel(sessionId: string): Promise<ModelChoice | undefined>
  defaultModel(): ModelChoice
  models(): Promise<ModelGroup[]>
  acceptsImages(model: ModelChoice): Promise<boolean>
  /** Nothing if it is gone. */
  readImage(image: Attachment): Promise<Uint8Array | undefined>
  readFile(file: Attachment): Promise<Uint8Array | undefined>
  /** The file that the composer of a loaded session has uploaded. */
  uploadedFile?(sessionId: string, receiptId: string): Attachment | undefined
  /** Checks one message's images against DSH's limits. DSH names each by its content, so logs find it. */
  saveImages(images: NewImage[]): Promise<readonly Attachment[]>
  workspaces(): Workspace[]
  hasPreset(id: string): Promise<boolean>
  /** Absent unless a session can also be brought back. */
  archive(): Archive | undefined
  activities(): Activities | undefined
  storedSessions?(): StoredSessions | undefined

  // A listener's failure is logged, and never fails the turn. Carrier turns have no step.
  /** Awaited before DSH decides whether a session may take a person's prompt. */
  beforePrompt(listener: (sessionId: string) => unknown): void
  /** Awaited before each model request. */
  beforeStep(listener: (step: StepStart) => unknown): void
  /** Awaited before a tool runs, once it is approved. The function that it gives is called when the tool has ended. */
  aroundTool(listener: (call: ToolCall) => Promise<((failed: boolean) => void) | undefined>): void
  /** When a job starts and when it ends. Every shell call is one. The oldest DSH does not tell. */
  onJob(listener: (change: JobChange) => unknown): void
  /** When DSH has loaded a session. */
  onLoaded(listener: (session: LiveSession) => unknown): void
  /** However the turn ends. */
  afterTurn(listener: (end: { session: LiveSession; turn: number }) => unknown): void
  onDispose(listener: () => unknown): void

  addCommand(command: Command): void
  /** Serves calls on DSH's protected channel. */
  serveCalls(handle: (endpoint: string, payload: unknown) => Promise<unknown>): void
  /** Serves the built app, which anyone may be able to read. */
  serveApp(folder: string): void
}
