// The part of DSH that every adapter uses. Optional members are those that some releases lack.
import type { Attachment, Header } from '../../../workers/engine/api/types.ts'
import type { Message as LoggedMessage } from '../../../workers/engine/format/events.ts'
import type { LoggedEvent, NewImage } from '../../adapter.ts'
import type { ModelChoice } from '../../protocol/shapes.ts'

export type Message = Omit<LoggedMessage, 'source'> & { source: { kind: string } }

export interface Session {
  id: string
  header: Omit<Header, 'type' | 'delegationDepth'> & { delegationDepth?: number }
  /** Later releases have `snapshotEvents` instead. */
  events: readonly LoggedEvent[]
  snapshotEvents?(): readonly LoggedEvent[]
  seq: number
  surface: { nodes: readonly number[] }
  deriveMessages(): Message[]
  append(type: string, data: unknown, surface?: object): unknown
}

export interface SessionClass {
  /** Makes a session that is neither listed nor stored, or throws if its seed would not load. */
  create(
    id: string,
    seed?: readonly LoggedEvent[],
    header?: Session['header'],
    inherited?: number,
    projections?: unknown,
  ): unknown
}

export interface StoredLog {
  meta: Session['header']
  events: readonly LoggedEvent[]
}

export interface Agent {
  id: string
  session: Session
  status: 'idle' | 'running'
  model?: { current(): ModelChoice | undefined; select(model: ModelChoice): void }
  inbox: {
    nextStep: readonly Message[]
    nextTurn: readonly Message[]
    remove(id: string): boolean
  }
  followup(message: Message): void
  inject(message: Message): void
  whenIdle(): Promise<void>
  runMaintenance<Result>(job: () => Promise<Result>): Promise<Result>
}

export interface DshWorkspace {
  id: string
  title: string
  path: string
  attachSession(sessionId: string): Promise<void>
}

export interface RegistryState {
  archivedSessionIds: readonly string[]
}

export interface PreStep {
  agent: Agent
  messages: LoggedMessage[]
  turn: number
  step: number
}

interface Events {
  'agent/pre-step': (step: PreStep, next: () => Promise<unknown>) => unknown
  'tools/pre-execute': (
    call: { agent?: Agent; name: string; arguments: unknown },
    next: () => Promise<unknown>,
  ) => unknown
  'session/event': (session: Session, event: LoggedEvent) => void
}

interface OptionalServices {
  /** Later releases take a session's id, and name it as `owner`. */
  jobs: {
    list(owner: Agent | string): { label: string; status: string; ownerSession?: string; owner?: string }[]
    events?: unknown
  }
  loader: { await?(): Promise<void> }
  sessionPersistence: { root?: string }
  sessionProjectionCache: { write(session: Session): Promise<void> }
  sessionTitle: { rename(session: Session, title: string): unknown }
  agentPresets: {
    resolve(id?: string): Promise<{ id: string }>
    mount(agentCtx: unknown, id: string): Promise<unknown>
  }
  commands: {
    register(command: {
      name: string
      description: string
      handler(call: { agent: Agent; rawInput: string }): Promise<{ kind: 'success' | 'error'; text: string }>
    }): unknown
  }
}

export interface Context {
  root: Context
  inject(services: readonly string[], use: (ctx: Context) => void): unknown
  get<Name extends keyof OptionalServices>(name: Name): OptionalServices[Name] | undefined
  effect(setUp: () => () => unknown): unknown
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): () => unknown

  agents: {
    get(id: string): Agent | undefined
    list(): Agent[]
    create(options: {
      sessionId: string
      seed: readonly LoggedEvent[]
      inheritedEventCount?: number
      meta: Partial<Omit<Header, 'origin'>>
      agentOptions: ModelChoice
      setup(agentCtx: { agent: Agent }, agent?: Agent): Promise<unknown>
    }): Promise<{ agent: Agent }>
  }
  sessions: {
    get(id: string): Session | undefined
    flush(session: Session): Promise<unknown>
    /** Without them, a log that has offloaded images does not load. */
    messageProjections?: unknown
  }
  attachments: {
    readImage(image: Attachment): Promise<{ data: Uint8Array }>
    saveImages(images: NewImage[]): Promise<readonly Attachment[]>
  }
  agentDefaultModel: { currentSelection(): ModelChoice; saveSelection(model: ModelChoice): Promise<unknown> }
  llm: {
    resolveCallConfig(model: ModelChoice): Promise<unknown>
    resolveModelInfo(provider: string, model: string): Promise<{ inputModalities?: string[] }>
  }
  workspaceRegistry: RegistryState & {
    list(): DshWorkspace[]
    resolveByPath(path: string): Promise<DshWorkspace | undefined>
    archiveSession(id: string): Promise<void>
    unarchiveSession?(id: string): Promise<void>
    // These three are not public.
    enqueueOperation?(job: () => Promise<void>): Promise<void>
    requireState?(): RegistryState
    setState?(state: RegistryState): Promise<void>
  }
}

export const eventsOf = (session: Session) => session.snapshotEvents?.() ?? session.events

/** In memory, DSH leaves out what the file's header must spell out. */
export const headerOf = (header: Session['header']): Header =>
  Object.assign({ type: 'session', delegationDepth: 0 } as const, header)
