import type { Context, Tool } from './api.ts'
import { presentCall, presentResult } from './presentation.ts'

/**
 * DSH draws a session that is not loaded with its preset's `edit`, which shows no diff for arguments that it does not
 * know. So that tool is given our presenters as a fallback, for as long as the plugin is on.
 */
export class Presenters {
  readonly #originals = new Map<Tool, Pick<Tool, 'presentCall' | 'presentResult'>>()
  #takenBack = false

  constructor(ctx: Context) {
    // After a restart, the page shows the last session before any agent exists.
    const lendToDefaultPreset = async () => {
      await ctx.get('loader')?.await?.()
      const scope = await ctx.get('agentPresets')?.standingKeyFor?.()
      const stock = scope && ctx.get('tools')?.get('edit', scope)
      if (stock) this.lendTo(stock)
    }
    // DSH reports a broken preset itself, when a session uses it.
    lendToDefaultPreset().catch(() => undefined)
  }

  lendTo(stock: Tool): void {
    if (this.#takenBack || this.#originals.has(stock) || Object.isFrozen(stock)) return
    const own = { presentCall: stock.presentCall, presentResult: stock.presentResult }
    this.#originals.set(stock, own)
    stock.presentCall = (args) => own.presentCall?.(args) ?? presentCall(args)
    stock.presentResult = (args, result) => own.presentResult?.(args, result) ?? presentResult(args, result)
  }

  takeBack(): void {
    this.#takenBack = true
    for (const [stock, own] of this.#originals) Object.assign(stock, own)
  }
}
