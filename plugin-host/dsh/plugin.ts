// The Host plugin's entry. It injects nothing and never throws, because either could keep DSH from starting.
import { start } from '../start.ts'
import { attempt } from '../warn.ts'
import { createAdapter, SERVICES } from './rc8/adapter.ts'
import type { Context } from './rc8/api.ts'

export const name = 'message-forge'

/** An adapter stays dormant until DSH has all of its services. */
export function apply(ctx: Context, config?: unknown): void {
  attempt('start-up', () =>
    ctx.inject(SERVICES, (ready) => attempt('start-up', () => start(createAdapter(ready), config))),
  )
}
