import { isDeepStrictEqual } from 'node:util'
import type { NewSession } from '../../adapter.ts'
import { cannotLoad, modelUnavailable } from '../../protocol/refusals.ts'
import type { ModelChoice } from '../../protocol/shapes.ts'
import { rootOf } from '../core/api.ts'
import { planAgent } from '../core/new-agent.ts'
import { callApi, type Context } from './api.ts'

/** `selectModel` also changes the default for new sessions, which is therefore put back. */
async function selectModel(ctx: Context, sessionId: string, model: ModelChoice) {
  const usual = ctx.agentDefaultModel.currentSelection()
  await callApi(ctx.apiProxy.sessions.selectModel, { sessionId, ...model }, modelUnavailable)
  if (!isDeepStrictEqual(usual, ctx.agentDefaultModel.currentSelection()))
    await ctx.agentDefaultModel.saveSelection(usual)
}

export async function createAgent(ctx: Context, request: NewSession) {
  const { id, model } = request
  const { workspace, sessionId, seed, meta, setUp } = await planAgent(ctx, request)
  const usual = ctx.agentDefaultModel.currentSelection()
  const { agent } = await rootOf(ctx).agents.create({
    sessionId,
    seed,
    meta: { ...meta, seedLength: seed.length },
    agentOptions: { provider: usual.provider, model: usual.model },
    setup: setUp,
  })
  // Until this call, the default model would answer in place of the session's own.
  const { current } = await callApi(ctx.apiProxy.sessions.models, { sessionId: id }, cannotLoad)
  if (model && !isDeepStrictEqual(model, current)) await selectModel(ctx, id, model)
  return { agent, workspace }
}
