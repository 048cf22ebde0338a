// The Host plugin's entry. It injects nothing and never throws, because either could keep DSH from starting.
import { start } from '../start.ts'
import { attempt } from '../warn.ts'
import * as controller from './controller/adapter.ts'
import type { Context } from './core/api.ts'
import * as rc8 from './rc8/adapter.ts'

export const name = 'message-forge'

/** An adapter stays dormant until DSH has all of its services, and no DSH has those of both. */
export function apply(ctx: Context, config?: unknown): void {
  attempt('start-up', () => {
    for (const { SERVICES, createAdapter } of [rc8, controller])
      ctx.inject(SERVICES, (ready) => attempt('start-up', () => start(createAdapter(ready as never), config)))
  })
}
