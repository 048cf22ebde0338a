// What every DSH needs to make a session from a seed.
import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { modelOf } from '../../../workers/engine/branch/cut.ts'
import { imagesIn } from '../../../workers/engine/format/attachments.ts'
import { dataOf } from '../../../workers/engine/branch/turns.ts'
import type { LoggedEvent, NewSession } from '../../adapter.ts'
import { folderGone, modelUnavailable, noImages } from '../../protocol/refusals.ts'
import { reasonOf } from '../../reason.ts'
import type { ModelChoice } from '../../protocol/shapes.ts'
import type { Agent, Context } from './api.ts'

export async function acceptsImages(ctx: Context, { provider, model }: ModelChoice) {
  return (await ctx.llm.resolveModelInfo(provider, model)).inputModalities?.includes('image') ?? true
}

/** From v3, and so after an upgrade too, a fork inherits its seed's queue and would run what is in it. */
function withEmptyQueues(seed: readonly LoggedEvent[]): readonly LoggedEvent[] {
  const waiting = { 'next-step': 0, 'next-turn': 0 }
  for (const event of seed) {
    const splice = dataOf(event, 'agent/inbox/spliced')
    if (splice) waiting[splice.target] += splice.inserted.length - (splice.removedCount ?? 0)
  }
  const cancellations = Object.entries(waiting)
    .filter(([, count]) => count > 0)
    .map(([target, removedCount], at) => ({
      type: 'agent/inbox/spliced',
      seq: seed.length + at,
      time: Date.now(),
      data: { target, start: 0, removedCount, inserted: [], outcome: 'canceled' },
    }))
  return cancellations.length ? seed.concat(cancellations) : seed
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

  return {
    workspace,
    sessionId: id,
    seed: withEmptyQueues(seed),
    meta: { ...(cwd && { cwd }), ...(parentSession && { parentSession }), ...(preset && { agentPreset: preset.id }) },
    /** A throw here takes the session back before anyone has seen it. */
    setUp: async (agentCtx: unknown, { session }: Agent) => {
      const showsImages = () => session.deriveMessages().some(({ content }) => imagesIn(content).length > 0)
      if (model && showsImages() && !isDeepStrictEqual(model, modelOf(seed)) && !(await acceptsImages(ctx, model)))
        throw noImages(model.model)
      if (preset) await presets?.mount(agentCtx, preset.id)
    },
  }
}
