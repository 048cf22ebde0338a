// The part of DSH 0.1.0-rc.8 that the adapter uses.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Attachment, Header } from '../../../workers/engine/api/types.ts'
import type { Message } from '../../../workers/engine/format/events.ts'
import type { LoggedEvent, NewImage } from '../../adapter.ts'
import type { ModelChoice, ModelGroup } from '../../protocol/shapes.ts'

export interface Session {
  id: string
  header: Omit<Header, 'type'>
  events: readonly LoggedEvent[]
  seq: number
  surface: { nodes: readonly number[] }
  deriveMessages(): Message[]
  append(type: string, data: unknown, surface?: object): unknown
  constructor: { create(id: string, seed: readonly LoggedEvent[]): unknown }
}

export interface Agent {
  id: string
  session: Session
  status: 'idle' | 'running'
  inbox: {
    hasPending: boolean
    nextTurn: readonly Message[]
    remove(id: string): boolean
    append(target: string, message: Message): void
  }
  followup(message: Message): void
  inject(message: Message): void
  whenIdle(): Promise<void>
  runMaintenance<Result>(job: () => Promise<Result>): Promise<Result>
}

type ApiResult<Value> = { ok: true; value: Value } | { ok: false; error: { code: string; message: string } }
export type ApiMethod<Payload, Value> = (request: {
  rpcId: string
  payload: Payload
}) => Promise<{ result: ApiResult<Value> }>

interface DshWorkspace {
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
  messages: Message[]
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

export interface Context {
  root: Context
  inject(services: readonly string[], use: (ctx: Context) => void): unknown
  get(service: 'jobs'): { list(owner: Agent): { label: string; status: string; ownerSession?: string }[] } | undefined
  effect(setUp: () => () => unknown): unknown
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): unknown

  agents: {
    get(id: string): Agent | undefined
    list(): Agent[]
    create(options: {
      sessionId: string
      seed: readonly LoggedEvent[]
      meta: Partial<Header>
      agentOptions: ModelChoice
      setup(agentCtx: { agent: Agent }): Promise<unknown>
    }): Promise<{ agent: Agent }>
  }
  sessions: { get(id: string): Session | undefined; flush(session: Session): Promise<unknown> }
  sessionPersistence: {
    root?: string
    inspect(id: string): Promise<{ meta: Session['header']; events: readonly LoggedEvent[] }>
  }
  attachments: {
    readImage(image: Attachment): Promise<{ data: Uint8Array }>
    saveImages(images: NewImage[]): Promise<readonly Attachment[]>
  }
  sessionTitle: { rename(session: Session, title: string): unknown }
  agentPresets: {
    resolve(id?: string): Promise<{ id: string }>
    mount(agentCtx: unknown, id: string): Promise<unknown>
  }
  agentDefaultModel: { currentSelection(): ModelChoice; saveSelection(model: ModelChoice): Promise<unknown> }
  llm: {
    resolveCallConfig(model: ModelChoice): Promise<unknown>
    resolveModelInfo(provider: string, model: string): Promise<{ inputModalities?: string[] }>
  }
  apiProxy: {
    sessions: {
      models: ApiMethod<{ sessionId: string }, { current: ModelChoice }>
      selectModel: ApiMethod<{ sessionId: string } & ModelChoice, unknown>
    }
    llm: { models: ApiMethod<object, { groups: ModelGroup[] }> }
  }
  workspaceRegistry: RegistryState & {
    list(): DshWorkspace[]
    resolveByPath(path: string): Promise<DshWorkspace | undefined>
    archiveSession(id: string): Promise<void>
    // These three are not public.
    enqueueOperation?(job: () => Promise<void>): Promise<void>
    requireState?(): RegistryState
    setState?(state: RegistryState): Promise<void>
  }
  commands: {
    register(command: {
      name: string
      description: string
      handler(call: { agent: Agent; rawInput: string }): Promise<{ kind: 'success' | 'error'; text: string }>
    }): unknown
  }
  connection: {
    rpc: {
      handle(
        channel: string,
        handler: (endpoint: string, payload: unknown) => Promise<ApiResult<unknown>>,
        options: { authority: 'loopback' },
      ): unknown
    }
  }
  webServer: {
    register(route: {
      kind: 'prefix'
      path: string
      handler(request: IncomingMessage, response: ServerResponse): void
    }): () => void
  }
}

/** Calls one of the methods that DSH's own page calls. */
export async function callApi<Payload, Value>(
  method: ApiMethod<Payload, Value>,
  payload: Payload,
  refuse: (why: string) => Error,
) {
  const { result } = await method({ rpcId: crypto.randomUUID(), payload })
  if (!result.ok) throw refuse(result.error.message)
  return result.value
}
