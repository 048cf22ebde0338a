// What every DSH needs to make a session from a seed.
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { cancellationsAfter, dataOf, imagesIn, modelOf } from '../../../workers/engine/host.ts'
import type { LoggedEvent, NewSession } from '../../adapter.ts'
import { folderGone, modelUnavailable, noImages } from '../../protocol/refusals.ts'
import type { ModelChoice } from '../../protocol/shapes.ts'
import { reasonOf } from '../../reason.ts'
import type { Context } from './api.ts'

export async function acceptsImages(ctx: Context, { provider, model }: ModelChoice) {
  return (await ctx.llm.resolveModelInfo(provider, model)).inputModalities?.includes('image') ?? true
}

/** From v3, and so after an upgrade too, a fork inherits its seed's queue and would run what is in it. */
function withEmptyQueues(seed: readonly LoggedEvent[]): readonly LoggedEvent[] {
  const type = 'agent/inbox/spliced'
  const cancellations = cancellationsAfter(seed.flatMap((event) => dataOf(event, type) ?? []))
  return seed.concat(cancellations.map((data, at) => ({ type, seq: seed.length + at, time: Date.now(), data })))
}

/** Whether the model would be sent an image. One that a compaction has hidden does not count. */
function showsImages(ctx: Context, id: string, seed: readonly LoggedEvent[]) {
  const session = ctx.sessions.prepare(id, { seed, inheritedEventCount: seed.length, meta: { isSeeded: true } })
  return session.deriveMessages().some(({ content }) => imagesIn(content).length > 0)
}

/** Whatever can refuse does so before the session exists, because DSH cannot delete one. */
export async function planAgent(ctx: Context, { id, seed, cwd, parentSession, agentPreset, model }: NewSession) {
  if (cwd !== undefined && !existsSync(cwd)) throw folderGone(cwd)
  const presets = ctx.get('agentPresets')
  const selected = seed.findLast(({ type }) => type === 'agent-preset/selected')?.data as
    { agentPreset: string } | undefined
  const [preset, workspace] = await Promise.all([
    presets?.resolve(selected?.agentPreset ?? agentPreset),
    cwd === undefined ? undefined : ctx.workspaceRegistry.resolveByPath(cwd),
    model &&
      ctx.llm.resolveCallConfig(model).catch((error: unknown) => Promise.reject(modelUnavailable(reasonOf(error)))),
  ])
  if (
    model &&
    !isDeepStrictEqual(model, modelOf(seed)) &&
    !(await acceptsImages(ctx, model)) &&
    showsImages(ctx, id, seed)
  )
    throw noImages(model.model)

  return {
    workspace,
    sessionId: id,
    seed: withEmptyQueues(seed),
    meta: { ...(cwd && { cwd }), ...(parentSession && { parentSession }), ...(preset && { agentPreset: preset.id }) },
    setUp: async (agentCtx: unknown) => {
      if (preset) await presets?.mount(agentCtx, preset.id)
    },
  }
}
