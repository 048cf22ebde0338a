// The Host plugin's entry. It injects nothing and never throws, because either could keep DSH from starting.
import { start } from '../start.ts'
import { attempt, warn } from '../warn.ts'
import * as controller from './controller/adapter.ts'
import type { Context } from './core/api.ts'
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
  attempt('start-up', () => {
    for (const { SERVICES, createAdapter } of ADAPTERS)
      ctx.inject(SERVICES, (ready) => attempt('start-up', () => start(createAdapter(ready as never), config)))
    const timer = setTimeout(() => attempt('start-up', () => explainAbsence(ctx)), START_UP_MS).unref()
    ctx.effect(() => () => clearTimeout(timer))
  })
}
