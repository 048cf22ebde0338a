// The Client extension's entry. A missing service or a throw here would replace DSH's page with an error.
import type { Context } from './dsh/rc8-api.ts'
import { createAdapter, SERVICES } from './dsh/rc8.tsx'
import { guarded } from './Guard.tsx'
import { start, STYLES } from './start.ts'

export const inject = []

/** An adapter stays dormant until DSH has all of its services. */
export function apply(ctx: Context) {
  guarded(() => {
    ctx.effect(() => {
      const style = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: STYLES }))
      return () => style.remove()
    })
    ctx.inject(SERVICES, (ready) => guarded(() => start(createAdapter(ready))))
  })
}
