// The Client extension's entry. A missing service or a throw here would replace DSH's page with an error.
import * as controller from './dsh/controller/adapter.ts'
import type { Context } from './dsh/core/api.ts'
import * as rc8 from './dsh/rc8/adapter.ts'
import { guarded } from './Guard.tsx'
import { start, STYLES } from './start.ts'

export const inject = []

/** An adapter stays dormant until DSH has all of its services, and no DSH has those of both. */
export function apply(ctx: Context) {
  guarded(() => {
    ctx.effect(() => {
      const style = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: STYLES }))
      return () => style.remove()
    })
    for (const { SERVICES, createAdapter } of [rc8, controller])
      ctx.inject(SERVICES, (ready) => guarded(() => start(createAdapter(ready as never))))
  })
}
