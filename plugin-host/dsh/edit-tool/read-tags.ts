import type { ReadLine } from '../../edit-tool/editor.ts'
import { isRecord } from '../../is-record.ts'
import type { Agent, Context, Execution } from './api.ts'
import type { Runner } from './runner.ts'
import type { Sessions } from './sessions.ts'

const CONTENT_OPENS = '\n<content>\n'

/** Puts `[path#TAG]` above the lines of each `read` result, inside the wrapper that DSH's UI looks for. */
export function tagReads(
  ctx: Context,
  runner: () => Promise<Runner>,
  sessions: Sessions,
  hasTool: (agent: Agent) => boolean,
): void {
  async function headerFor(agent: Agent, exec: Execution, value: unknown, text: string) {
    if (!isRecord(value) || typeof value.path !== 'string' || !Array.isArray(value.lines)) return undefined
    const call = sessions.callOf(agent, exec)
    // Another plugin may have cut the result short, and then the model does not see every line of the value.
    const rows = new Set(text.split('\n'))
    const lines = (value.lines as ReadLine[]).filter((line) => rows.has(`${line.number}: ${line.text}`))
    return (await runner()).afterRead(call, value.path, lines)
  }

  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    const { agent } = exec
    if (exec.name !== 'read' || result.isError || !agent || !hasTool(agent)) return decision
    const [block, ...others] = decision.content ?? result.content
    const text = block?.text
    if (decision.kind !== 'accept' || 'value' in decision || !text?.includes(CONTENT_OPENS)) return decision
    // A file that cannot be tagged is still read, and can still be edited in the other modes.
    const header = await headerFor(agent, exec, result.value, text).catch(() => undefined)
    if (!header) return decision
    const tagged = text.replace(CONTENT_OPENS, () => `${CONTENT_OPENS}${header}\n`)
    return { ...decision, content: [{ ...block, type: 'text', text: tagged }, ...others] }
  })
}
