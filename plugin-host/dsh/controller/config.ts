import type { HostAdapter } from '../../adapter.ts'
import type { Context } from './api.ts'

export function configOf(ctx: Context): HostAdapter['config'] {
  const entryOf = (row: string) =>
    ctx
      .get('configEditor')
      ?.entries()
      .find(({ options, fiber }) => options.id === row && fiber && !options.disabled)
  return {
    read(row) {
      const entry = entryOf(row)
      return entry && (entry.options.config ?? {})
    },
    async change(row, change) {
      const entry = entryOf(row)
      if (!entry) throw new Error(`${row} is switched off.`)
      await ctx.get('configEditor')?.edit(entry, change)
    },
  }
}
