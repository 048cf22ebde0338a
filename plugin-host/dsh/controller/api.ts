// What DSH 0.2 has that 0.1.0 lacks.
import type { Attachment } from '../../../workers/engine/host.ts'
import type { RowConfig } from '../../adapter.ts'
import type { ModelGroup } from '../../protocol/shapes.ts'
import type { Agent, Context as CoreContext, OptionalServices, Session, StoredLog } from '../core/api.ts'

export interface Reminder {
  sessionId: string
  status: 'active' | 'inactive'
  record: { id: string; title: string; prompt: string; kind: string }
  lastDelivery?: unknown
}

export interface Schedule {
  list(of: { sessionId: string }): Promise<Reminder['record'][]>
  delete(which: { sessionId: string; id: string }): Promise<unknown>
  // These four are not public.
  serialize?(job: () => Promise<void>): Promise<void>
  getDomain?(): Promise<{
    table(name: 'tasks'): { entries(): Iterable<[string, Reminder]>; put(id: string, row: Reminder): Promise<void> }
  }>
  emitChanged?(): void
  runtime?: { requestDrive(): void }
}

interface ConfigEntry {
  options: { id: string; config?: RowConfig; disabled?: unknown }
  fiber?: unknown
}

interface Services extends OptionalServices {
  configEditor: {
    entries(): ConfigEntry[]
    edit(entry: ConfigEntry, change: (config: RowConfig) => RowConfig): Promise<void>
  }
  schedule: Schedule
  subagents: { drainChildren(parent: Agent, childIds: string[]): Promise<void> }
  fileUploads: { resolve(agent: Agent, receiptId: string): Attachment | undefined }
}

export interface Context extends CoreContext {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  workspaceRegistry: CoreContext['workspaceRegistry'] & {
    pinnedSessionIds: readonly string[]
    pinSession(id: string): Promise<void>
    unpinSession(id: string): Promise<void>
  }
  sessionController: {
    resolveAgent(id: string): Promise<{ agent: Agent } | { error: { message: string } }>
    modelCatalog(): Promise<{ groups: readonly ModelGroup[] }>
  }
  sessionQuery: {
    observeSession(
      id: string,
      options: { projectionMode: 'none' },
    ): Promise<{ header: Session['header']; events: StoredLog['events'] } & Disposable>
  }
  connection: {
    fetch: {
      /** One exact path below /api, behind DSH's login. */
      register(route: {
        path: string
        methods: string[]
        requestBody: 'buffered'
        fetch(request: Request): Promise<Response>
      }): unknown
    }
  }
}
