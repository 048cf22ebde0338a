// What DSH has since its session controller, as of 0.1.5-rc.2 and 0.1.7-rc.2, and in the source since.
import type { ModelGroup } from '../../protocol/shapes.ts'
import type { Agent, Context as CoreContext, Session, StoredLog } from '../core/api.ts'

export interface Context extends CoreContext {
  /** `prepare` makes a session that is neither listed nor stored. */
  sessions: CoreContext['sessions'] & { prepare(id: string): Session }
  sessionController: {
    /** After 0.1.7, `sessionQuery` alone reads a session without loading it. */
    inspect?(id: string): Promise<StoredLog>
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
