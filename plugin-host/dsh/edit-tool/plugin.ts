// The plugin's entry. It injects nothing and never throws, because either could keep DSH from starting.
import { type Config, parseConfig } from '../../edit-tool/config.ts'
import { GUIDANCE } from '../../edit-tool/request/instructions.ts'
import { reasonOf } from '../../reason.ts'
import { isOutdated } from '../core/release.ts'
import { type Agent, type Context, type Dispose, serviceFor, toolOf } from './api.ts'
import { Presenters } from './presenters.ts'
import { tagReads } from './read-tags.ts'
import type { Runner } from './runner.ts'
import { Sessions } from './sessions.ts'
import { editTool } from './state.ts'
import { defineEditTool } from './tool.ts'
import { checkWrites } from './write-checks.ts'
import { guardWrites } from './write-intents.ts'

export const name = 'message-forge-edit-tool'

const FILE_METHODS = ['resolve', 'processPath', 'stat', 'lstat', 'readBytes', 'writeText', 'editText'] as const
const GUIDANCE_ORDER = 102

export function apply(ctx: Context, config?: unknown): void {
  if (isOutdated()) return
  try {
    ctx.effect(() => () => (editTool.facts = () => ({ isLoaded: false })))
    replaceEdit(ctx, parseConfig(config))
  } catch (error) {
    keepStock(error)
  }
}

// `dsh web` does not print what plugins log, and a mistyped setting must not go unseen.
function keepStock(error: unknown) {
  editTool.facts = () => ({ isLoaded: true, problem: reasonOf(error) })
  console.warn(`${name}: DSH's own edit tool stays in place: ${reasonOf(error)}`)
}

/** Why a session that edits files does so without our tool, if one does. */
function absenceOf(ctx: Context, hasOurs: (agent: Agent) => boolean): string | undefined {
  const agents = ctx.get('agents')
  if (!agents || !ctx.get('tools')) return 'this DSH has no registry of agents or of tools'
  for (const agent of agents.list().filter((each) => !hasOurs(each))) {
    const [edit, write, read, runCode] = ['edit', 'write', 'read', 'run_code'].map((tool) => toolOf(ctx, agent, tool))
    if (edit) return 'a session has an edit tool that cannot be replaced'
    if (runCode && !read && !write) return "this DSH hides the tools of a session's programs from plugins"
  }
  return undefined
}

function replaceEdit(ctx: Context, config: Config) {
  const sessions = new Sessions(ctx)
  const mounted = new Map<Agent, Dispose[]>()
  const presenters = new Presenters(ctx)
  let loading: Promise<Runner> | undefined
  const runner = () => (loading ??= import('./runner.ts').then(({ createRunner }) => createRunner(config)))

  function unmount(agent: Agent) {
    for (const dispose of mounted.get(agent) ?? []) dispose()
    mounted.delete(agent)
  }

  /** A tool on the agent's own context wins over its preset's. With ours taken off, the lookup finds the preset's. */
  function mount(agent: Agent) {
    function giveUp(error: unknown) {
      unmount(agent)
      keepStock(error)
    }
    try {
      unmount(agent)
      const [stock, write] = ['edit', 'write'].map((tool) => toolOf(ctx, agent, tool))
      if (!stock?.parameters?.properties?.old_string || !write?.parameters?.properties?.content) return
      const fs = serviceFor(ctx, agent, 'fs')
      const missing = FILE_METHODS.find((method) => typeof fs?.[method] !== 'function')
      if (missing) throw new Error(`the file service has no ${missing}()`)

      const { tools, systemPrompt } = agent.ctx
      const disposers = [tools.register(defineEditTool(config, runner, sessions, agent, stock))]
      mounted.set(agent, disposers)
      const order = systemPrompt.getSectionOrder?.('TOOL_EDIT') ?? GUIDANCE_ORDER
      disposers.push(systemPrompt.section({ name: 'tool:edit', order, text: GUIDANCE }))
      presenters.lendTo(stock)
      runner().catch(giveUp)
    } catch (error) {
      giveUp(error)
    }
  }

  guardWrites(ctx)
  const hasTool = (agent: Agent) => mounted.has(agent)
  tagReads(ctx, runner, sessions, hasTool)
  checkWrites(ctx, runner, sessions, hasTool)
  editTool.facts = () => ({ isLoaded: true, problem: absenceOf(ctx, hasTool) })
  ctx.effect(() => () => {
    for (const agent of [...mounted.keys()]) unmount(agent)
    presenters.takeBack()
    return loading?.then(
      (loaded) => loaded.dispose(),
      () => undefined,
    )
  })
  ctx.on('agent/created', ({ agent }) => mount(agent))
  ctx.on('agent/disposed', ({ agent }) => void mounted.delete(agent))
  ctx.on('agent-preset/selected', (sessionId) => {
    const agent = ctx.get('agents')?.get(sessionId)
    if (agent) mount(agent)
  })
  // Sessions are open already if the plugin is switched on or reconfigured while DSH runs.
  for (const agent of ctx.get('agents')?.list() ?? []) mount(agent)
}
