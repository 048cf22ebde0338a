// A DSH plugin for tests and benchmarks: runs a tool through DSH's real runtime without a model turn around it.
import { randomUUID } from 'node:crypto'

export const name = 'edit-tool-driver'
export const inject = ['connection', 'agents', 'tools', 'agentPresets']

export function apply(ctx) {
  const endpoints = {
    async run(agent, { tool, args }) {
      const exec = { callId: randomUUID(), name: tool, arguments: args, agent, signal: new AbortController().signal }
      const start = performance.now()
      const { isError, content, meta, error } = await ctx.tools.execute(exec)
      const ms = performance.now() - start
      return {
        isError,
        ms,
        text: content.map(({ text }) => text).join(''),
        diffs: meta?.diffs,
        code: error?.info?.code,
      }
    },
    /** Offers the preset's own edit tool as `stock_edit`. */
    async addStockEdit(agent) {
      const stock = ctx.tools.get('edit', (await ctx.agentPresets.acquireScope()).key)
      agent.ctx.tools.register({ ...stock, name: 'stock_edit' })
    },
    schemas: (agent) => ctx.tools.schemas(agent),
  }
  const answer = async (endpoint, payload) => ({
    ok: true,
    value: (await endpoints[endpoint](ctx.agents.get(payload.sessionId), payload)) ?? null,
  })
  if (!ctx.connection.fetch) return void ctx.connection.rpc.handle('/driver', answer, { authority: 'loopback' })
  async function fetch(call) {
    const { rpcId, payload } = await call.json()
    return Response.json({ type: 'server-response', rpcId, result: await answer(payload.name, payload.request) })
  }
  ctx.connection.fetch.register({ path: '/api/driver/call', methods: ['POST'], requestBody: 'buffered', fetch })
}
