// What DSH 0.1.0-rc.8 has that later releases lack.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { ModelChoice, ModelGroup } from '../../protocol/shapes.ts'
import type { Context as CoreContext, StoredLog } from '../core/api.ts'

type ApiResult<Value> = { ok: true; value: Value } | { ok: false; error: { code: string; message: string } }
type ApiMethod<Payload, Value> = (request: { rpcId: string; payload: Payload }) => Promise<{ result: ApiResult<Value> }>

export interface Context extends CoreContext {
  sessionPersistence: { inspect(id: string): Promise<StoredLog> }
  apiProxy: {
    sessions: {
      models: ApiMethod<{ sessionId: string }, { current: ModelChoice }>
      selectModel: ApiMethod<{ sessionId: string } & ModelChoice, unknown>
    }
    llm: { models: ApiMethod<object, { groups: ModelGroup[] }> }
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
      handler(request: IncomingMessage, response: ServerResponse): Promise<void>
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
