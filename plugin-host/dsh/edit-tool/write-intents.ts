import type { Context, Execution, WriteIntent } from './api.ts'

export const intents = new WeakMap<Execution, WriteIntent>()

/**
 * Makes stock `write` expect the very version that an edit was planned on. Alone, it expects the version last read,
 * which a recovered stale tag is past, or no version at all where there is no read-first policy.
 */
export function guardWrites(ctx: Context): void {
  ctx.on(
    'fs/write-intent',
    async (_target, actor, next) => {
      const usual = await next()
      return (actor && intents.get(actor)) ?? usual
    },
    { prepend: true },
  )
}
