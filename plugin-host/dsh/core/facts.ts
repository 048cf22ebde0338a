// What the status panel says of DSH. Nothing decides by it.
import type { DshFacts } from '../../adapter.ts'
import { editTool } from '../edit-tool/state.ts'
import { type Context, eventsOf, rootOf } from './api.ts'
import { dshVersion } from './release.ts'

function holds(check: () => unknown) {
  try {
    return Boolean(check())
  } catch {
    return false
  }
}

const hasMethods = (service: object, ...names: string[]) =>
  names.every((name) => typeof Reflect.get(service, name) === 'function')

export const factsOf = (ctx: Context): DshFacts => ({
  version: dshVersion(),
  canBranch: holds(
    () => hasMethods(rootOf(ctx).agents, 'create') && hasMethods(ctx.workspaceRegistry, 'resolveByPath'),
  ),
  canAppend: holds(() => {
    const session = ctx.sessions.prepare('message-forge-probe')
    return hasMethods(session, 'append') && hasMethods(session.constructor, 'create') && eventsOf(session).length >= 0
  }),
  hasCommands: ctx.get('commands') !== undefined,
  editTool: editTool.facts(),
})
