import type { Context, Tool } from './api.ts'
import { presentCall, presentResult } from './presentation.ts'

/**
 * DSH 0.1.0 draws a session that is not loaded with its preset's `edit`, which shows no diff for arguments that it does not
 * know. So that tool is given our presenters as a fallback, for as long as the plugin is on.
 */
export class Presenters {
  readonly #originals = new Map<Tool, Pick<Tool, 'presentCall' | 'presentResult'>>()
  #takenBack = false

  constructor(ctx: Context) {
    // DSH asks for a preset's key just before it draws such a session. Asking ourselves would mount the preset.
    ctx.inject(['agentPresets'], (ready) => {
      const presets = ready.get('agentPresets')
      const keyFor = presets?.standingKeyFor?.bind(presets)
      if (!presets || !keyFor) return
      presets.standingKeyFor = async (presetId) => {
        const scope = await keyFor(presetId)
        const stock = ctx.get('tools')?.get('edit', scope)
        if (stock) this.lendTo(stock)
        return scope
      }
      ready.effect(() => () => Reflect.deleteProperty(presets, 'standingKeyFor'))
    })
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
