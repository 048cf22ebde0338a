// The Host plugin's entry. It injects nothing and never throws, because either could keep DSH from starting.
import { outdatedDsh } from '../protocol/refusals.ts'
import { start, startOnlyToRefuse } from '../start.ts'
import { tryOrWarn, warn } from '../warn.ts'
import * as controller from './controller/adapter.ts'
import type { Context } from './core/api.ts'
import { dshVersion, isOutdated } from './core/release.ts'
import * as rc8 from './rc8/adapter.ts'

export const name = 'message-forge'

const ADAPTERS = [rc8, controller]
const START_UP_MS = 30_000

/** DSH never says that a service will not come, so a page that has gone this long without us is told why. */
function explainAbsence(ctx: Context) {
  const lacks = (service: string) => !(ctx as { get(name: string): unknown }).get(service)
  if (lacks('connection') || ADAPTERS.some(({ SERVICES }) => !SERVICES.some(lacks))) return
  warn('start-up', `this DSH lacks the services ${controller.SERVICES.filter(lacks).join(', ')}.`)
}

/** An adapter stays dormant until DSH has all of its services, and no DSH has those of both. */
export function apply(ctx: Context, config?: unknown): void {
  tryOrWarn('start-up', () => {
    const refusal = isOutdated() && outdatedDsh(dshVersion())
    if (refusal) warn('start-up', refusal)
    for (const { SERVICES, createAdapter } of ADAPTERS)
      ctx.inject(SERVICES, (ready) =>
        tryOrWarn('start-up', () => {
          const dsh = createAdapter(ready as never)
          if (refusal) startOnlyToRefuse(dsh, refusal)
          else start(dsh, config)
        }),
      )
    const timer = setTimeout(() => tryOrWarn('start-up', () => explainAbsence(ctx)), START_UP_MS).unref()
    ctx.effect(() => () => clearTimeout(timer))
  })
}
