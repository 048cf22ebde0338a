import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { modelOf } from '../../../workers/engine/branch/cut.ts'
import { imagesIn } from '../../../workers/engine/branch/images.ts'
import type { NewSession } from '../../adapter.ts'
import { cannotLoad, folderGone, modelUnavailable, noImages, reasonOf } from '../../protocol/refusals.ts'
import type { ModelChoice } from '../../protocol/shapes.ts'
import { callApi, type Context } from './api.ts'

export async function acceptsImages(ctx: Context, { provider, model }: ModelChoice) {
  return (await ctx.llm.resolveModelInfo(provider, model)).inputModalities?.includes('image') ?? true
}

/** `selectModel` also changes the default for new sessions, which is therefore put back. */
async function selectModel(ctx: Context, sessionId: string, model: ModelChoice) {
  const usual = ctx.agentDefaultModel.currentSelection()
  await callApi(ctx.apiProxy.sessions.selectModel, { sessionId, ...model }, modelUnavailable)
  if (!isDeepStrictEqual(usual, ctx.agentDefaultModel.currentSelection()))
    await ctx.agentDefaultModel.saveSelection(usual)
}

/** Whatever can refuse does so before the session exists, because this version cannot delete one. */
export async function createAgent(ctx: Context, { id, seed, cwd, parentSession, agentPreset, model }: NewSession) {
  if (cwd !== undefined && !existsSync(cwd)) throw folderGone(cwd)
  const selected = seed.findLast(({ type }) => type === 'agent-preset/selected')?.data as
    { agentPreset: string } | undefined
  const [preset, workspace] = await Promise.all([
    ctx.agentPresets.resolve(selected?.agentPreset ?? agentPreset),
    cwd === undefined ? undefined : ctx.workspaceRegistry.resolveByPath(cwd),
    model &&
      ctx.llm.resolveCallConfig(model).catch((error: unknown) => Promise.reject(modelUnavailable(reasonOf(error)))),
  ])

  const usual = ctx.agentDefaultModel.currentSelection()
  // A session ends with the context that made it, and must not end when this plugin is reloaded.
  const { agent } = await ctx.root.agents.create({
    sessionId: id,
    seed,
    // Without `seedLength`, the prompts that are queued in the seed would run.
    meta: {
      ...(cwd && { cwd }),
      ...(parentSession && { parentSession }),
      seedLength: seed.length,
      agentPreset: preset.id,
    },
    agentOptions: { provider: usual.provider, model: usual.model },
    // A throw here takes the session back before anyone has seen it.
    async setup(agentCtx) {
      const showsImages = () =>
        agentCtx.agent.session.deriveMessages().some(({ content }) => imagesIn(content).length > 0)
      if (model && !isDeepStrictEqual(model, modelOf(seed)) && showsImages() && !(await acceptsImages(ctx, model)))
        throw noImages(model.model)
      await ctx.agentPresets.mount(agentCtx, preset.id)
    },
  })
  // Until this call, the default model would answer in place of the session's own.
  const { current } = await callApi(ctx.apiProxy.sessions.models, { sessionId: id }, cannotLoad)
  if (model && !isDeepStrictEqual(model, current)) await selectModel(ctx, id, model)
  return { agent, workspace }
}
