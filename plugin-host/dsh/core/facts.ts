// What the status panel says of DSH. Nothing decides by it.
import { createRequire } from 'node:module'
import type { DshFacts } from '../../adapter.ts'
import { editToolState } from '../edit-tool/state.ts'
import type { Context } from './api.ts'

/** DSH's packages share one version, and a plugin resolves the running DSH's own. */
function dshVersion() {
  try {
    return (createRequire(import.meta.url)('@deepseek-ai/dsh-session/package.json') as { version: string }).version
  } catch {
    return undefined
  }
}

export const factsOf = (ctx: Context): DshFacts => ({
  version: dshVersion(),
  hasCommands: ctx.get('commands') !== undefined,
  editTool: { ...editToolState },
})
