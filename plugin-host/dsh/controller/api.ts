// What DSH has since its session controller, as of 0.1.5-rc.2 and 0.1.7-rc.2.
import type { ModelGroup } from '../../protocol/shapes.ts'
import type { Agent, Context as CoreContext, Session, StoredLog } from '../core/api.ts'

export interface Context extends CoreContext {
  /** `prepare` makes a session that is neither listed nor stored. */
  sessions: CoreContext['sessions'] & { prepare(id: string): Session }
  sessionController: {
    inspect(id: string): Promise<StoredLog>
    resolveAgent(id: string): Promise<{ agent: Agent } | { error: { message: string } }>
    modelCatalog(): Promise<{ groups: ModelGroup[] }>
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
