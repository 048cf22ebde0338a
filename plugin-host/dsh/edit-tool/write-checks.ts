import { isRecord } from '../../is-record.ts'
import type { Agent, Context, Execution } from './api.ts'
import type { Runner } from './runner.ts'
import type { Sessions } from './sessions.ts'

/** Gives DSH's own `write` the formatting and the diagnostics of an edit. Nothing here can make a write fail. */
export function checkWrites(
  ctx: Context,
  runner: () => Promise<Runner>,
  sessions: Sessions,
  hasTool: (agent: Agent) => boolean,
): void {
  const reports = new WeakMap<Execution, string>()

  async function followUp(agent: Agent, exec: Execution, { path, before }: Record<string, unknown>) {
    if (typeof path !== 'string') return undefined
    return (await runner()).afterWrite(
      sessions.callOf(agent, exec),
      path,
      typeof before === 'string' ? before : undefined,
    )
  }

  // Within the call, so that whoever notes what it wrote, as checkpoints do, sees the formatted file.
  ctx.on('tools/execute', async (exec, next) => {
    const result = await next()
    const [{ agent }, { value }] = [exec, result]
    if (exec.name !== 'write' || result.isError || !agent || !hasTool(agent) || !isRecord(value)) return result
    const checked = await followUp(agent, exec, value).catch(() => undefined)
    if (checked) reports.set(exec, checked.report)
    return checked?.formatted === undefined ? result : { ...result, value: { ...value, after: checked.formatted } }
  })

  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    const report = reports.get(exec)
    if (!report || decision.kind !== 'accept' || 'value' in decision) return decision
    const [block, ...others] = decision.content ?? result.content
    return { ...decision, content: [{ type: 'text', text: `${block?.text ?? ''}\n${report}` }, ...others] }
  })
}
