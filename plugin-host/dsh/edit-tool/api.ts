// The part of DSH's API that the edit tool uses. Optional members are those that 0.1.0 or 0.2 lacks.

export interface Target {
  targetKey: string
  displayPath: string
}

export interface SandboxPolicy {
  mode: string
  workspaceRoot?: string
}

export type WriteIntent = { kind: 'createIfAbsent' } | { kind: 'replaceIfVersion'; version: string }
export type Observation = { kind: 'absent' } | { kind: 'present'; version: string }

export interface FileService {
  /** Undefined if the backend does not confine. */
  sandboxMode?: string
  resolve(path: string, options?: { cwd?: string; signal?: AbortSignal }): Promise<Target>
  processPath(target: Target): string
  processPathFromHostPath?(path: string): string | undefined
  stat(target: Target, signal?: AbortSignal): Promise<{ version: string; type: string; size?: number } | undefined>
  lstat(path: string): Promise<{ type: string } | undefined>
  readBytes(target: Target, signal: AbortSignal, limit: number): Promise<Uint8Array>
  writeText(
    target: Target,
    content: string,
    intent: WriteIntent,
    signal: AbortSignal,
    policy: SandboxPolicy,
  ): Promise<{ version: string }>
  editText(
    target: Target,
    edit: { oldString: string; newString: string; replaceAll: boolean },
    expected: { version: string },
    signal: AbortSignal,
    policy: SandboxPolicy,
  ): Promise<unknown>
}

export interface Session {
  header: { cwd?: string }
}

export type Dispose = () => unknown

export interface Agent {
  session: Session
  ctx: {
    tools: { register(tool: object): Dispose }
    systemPrompt: {
      section(section: { name: string; order: number; text: string }): Dispose
      getSectionOrder?(name: string): number
    }
  }
}

export interface Execution {
  name: string
  callId: string
  agent?: Agent
  /** Set for a call that a program makes, whose result the model does not see. */
  parent?: unknown
  signal: AbortSignal
}

export interface Tool {
  parameters?: { properties?: Record<string, object> }
  execute(args: object, exec: Execution): Promise<unknown>
  presentCall?: (args: unknown) => object | undefined
  presentResult?: (args: unknown, result: ToolResult) => object | undefined
}

export interface ContentBlock {
  type: string
  text?: string
}

export interface ToolResult {
  isError: boolean
  content: ContentBlock[]
  value?: unknown
  meta?: unknown
}

export interface ResultDecision {
  kind: string
  content?: ContentBlock[]
  value?: unknown
}

export interface Services {
  fs: FileService
  tools: {
    get(name: string, scope: object): Tool | undefined
    /** From 0.2.3. */
    registered?(name: string, scope: object): Tool | undefined
  }
  agents: { get(id: string): Agent | undefined; list(): Agent[] }
  agentPresets: {
    standingKeyFor?(presetId?: string): Promise<object>
    serviceFor?<Name extends keyof Services>(agent: Agent, name: Name): Services[Name] | undefined
  }
  sandboxPolicy: { resolve(request: { session: Session }): SandboxPolicy }
  approval: {
    effectivePolicy(session: Session): string
    request(request: object): Promise<'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'>
  }
  workingDirectory: { ensure(agent: Agent, signal: AbortSignal): Promise<string> }
}

interface Events {
  'agent/created': (event: { agent: Agent }) => void
  'agent/disposed': (event: { agent: Agent }) => void
  'agent-preset/selected': (sessionId: string) => void
  'fs/observed': (target: Target, observation: Observation, actor?: Execution) => void
  'fs/write-intent': (target: Target, actor: Execution | undefined, next: () => unknown) => Promise<unknown>
  'tools/execute': (exec: Execution, next: () => Promise<ToolResult>) => Promise<ToolResult>
  'tools/post-execute': (
    exec: Execution,
    result: ToolResult,
    next: () => Promise<ResultDecision>,
  ) => Promise<ResultDecision>
}

export interface Context {
  inject(services: (keyof Services)[], use: (ctx: Context) => void): unknown
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): Dispose
  emit(name: 'fs/observed', target: Target, observation: Observation, actor: Execution): void
  waterfall(
    name: 'fs/edit-intent' | 'fs/write-intent',
    target: Target,
    actor: Execution,
    fallback: () => undefined,
  ): Promise<{ version?: string } | undefined> | undefined
  effect(setUp: () => Dispose): Dispose
}

/** A preset may bring its own file service or policy, and then the stock tools use that one. */
export const serviceFor = <Name extends keyof Services>(
  ctx: Context,
  agent: Agent,
  name: Name,
): Services[Name] | undefined => ctx.get('agentPresets')?.serviceFor?.(agent, name) ?? ctx.get(name)

/** The tool that an agent calls by this name. From 0.2.3 `get` leaves out those that only a program may call. */
export function toolOf(ctx: Context, agent: Agent, name: string): Tool | undefined {
  const tools = ctx.get('tools')
  return tools?.registered ? tools.registered(name, agent) : tools?.get(name, agent)
}
