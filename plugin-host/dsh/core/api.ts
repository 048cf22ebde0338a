// The part of DSH that every adapter uses. Optional members are those that some releases lack.
import type { Attachment, Header, Message as LoggedMessage } from '../../../workers/engine/host.ts'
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
  'agent/created': (event: { agent: Agent }) => void
  'tools/execute': (
    call: { agent?: Agent; callId?: string; rootCallId?: string; name: string; arguments: unknown },
    next: () => Promise<{ isError?: boolean }>,
  ) => unknown
  'session/event': (session: Session, event: LoggedEvent) => void
}

interface JobEvent {
  type: string
  job?: Pick<Job, 'id' | 'label' | 'owner'> & { kind: string }
}

interface Job {
  id: string
  label: string
  status: string
  startedAt: number
  ownerSession?: string
  owner?: string
}

export interface OptionalServices {
  /** 0.1.0 takes an agent, names it as `ownerSession`, and has no `events`. */
  jobs: {
    list(owner: Agent | string): Job[]
    kill(id: string, owner: string, reason: string): unknown
    wait(id: string, timeoutMs: number, owner: string): Promise<unknown>
    events?: { subscribe(filter: { owners: 'all' }, listener: (event: JobEvent) => void): unknown }
  }
  goals: {
    get(agent: Agent):
      | {
          id: string
          revision: number
          phase: string
          activation: string
          roundsStarted: number
          maxGoalRounds: number
        }
      | undefined
    resume(agent: Agent, goal: { id: string; revision: number }): unknown
  }
  workingDirectory: { get(session: Session): string }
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

const ROOT: unique symbol = Symbol.for('cordis.root')

export interface Context {
  [ROOT]?: Context
  /** From 0.2.2, reading it throws. */
  root?: Context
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
      setup(agentCtx: unknown, agent: Agent): Promise<void>
    }): Promise<{ agent: Agent }>
  }
  sessions: {
    get(id: string): Session | undefined
    flush(session: Session): Promise<unknown>
    /** Makes a session that is neither listed nor stored. */
    prepare(id: string, from?: { seed: readonly LoggedEvent[]; inheritedEventCount: number; meta: object }): Session
    /** Without them, a log that has offloaded images does not load. */
    messageProjections?: unknown
  }
  attachments: {
    readImage(image: Attachment): Promise<{ data: Uint8Array }>
    readFileStream?(file: Attachment): AsyncIterable<Uint8Array>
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

/** A session ends with the context that made it, and must not end when this plugin is reloaded. */
export function rootOf(ctx: Context) {
  const root = ctx[ROOT] ?? ctx.root
  if (!root) throw new Error('this DSH gives plugins no root context')
  return root
}

export const eventsOf = (session: Session) => session.snapshotEvents?.() ?? session.events

/** In memory, DSH leaves out what the file's header must spell out. */
export const headerOf = (header: Session['header']): Header =>
  Object.assign({ type: 'session', delegationDepth: 0 } as const, header)
