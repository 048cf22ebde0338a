import type { Config } from '../../edit-tool/config.ts'
import type { EditResult } from '../../edit-tool/editor.ts'
import { describeTool, parametersOf } from '../../edit-tool/request/instructions.ts'
import { isRecord } from '../../is-record.ts'
import type { Agent, Execution, Tool, ToolResult } from './api.ts'
import { toToolError } from './errors.ts'
import { presentCall, presentResult } from './presentation.ts'
import type { Runner } from './runner.ts'
import { escalationOf } from './sandbox.ts'
import type { Sessions } from './sessions.ts'

const ESCALATION_FIELDS = ['sandbox_permissions', 'justification']

const STRING = { type: 'string' }
const object = (required: object, optional = {}) => ({
  type: 'object',
  properties: { ...required, ...optional },
  required: Object.keys(required),
})
const OUTPUT_SCHEMA = object(
  {
    report: STRING,
    diffs: {
      type: 'array',
      items: object({ path: STRING, oldText: { oneOf: [STRING, { type: 'null' }] }, newText: STRING }),
    },
  },
  { path: STRING },
)

const escalationFieldsOf = (fields: Record<string, object> = {}) =>
  Object.entries(fields).filter(([name]) => ESCALATION_FIELDS.includes(name))

/** The definition that stands in for one agent's stock `edit`. */
export function defineEditTool(
  { mode }: Config,
  runner: () => Promise<Runner>,
  sessions: Sessions,
  agent: Agent,
  stock: Tool,
): object {
  const own = parametersOf(mode)
  const properties = { ...own.properties, ...Object.fromEntries(escalationFieldsOf(stock.parameters?.properties)) }
  const reports = new WeakMap<Execution, string>()
  return {
    name: 'edit',
    description: describeTool(mode),
    parameters: { type: 'object', ...own, properties },
    output: {
      schema: OUTPUT_SCHEMA,
      render: (_: unknown, { report }: EditResult) => [{ type: 'text', text: report }],
      presentationMeta: (_: unknown, { diffs, path }: EditResult) => ({ diffs, ...(path && { path }) }),
    },
    async execute(args: unknown, exec: Execution): Promise<EditResult> {
      try {
        const call = sessions.callOf(exec.agent ?? agent, exec)
        call.escalation = escalationOf(call, isRecord(args) ? args : {})
        const result = await (await runner()).edit(call, args)
        reports.set(exec, result.report)
        return result
      } catch (error) {
        throw toToolError(error)
      }
    },
    // DSH reports any call that ends after Stop as aborted. The model still has to learn that its files did change.
    finalizeContent(exec: Execution, { isError }: ToolResult) {
      const report = isError && exec.signal.aborted ? reports.get(exec) : undefined
      return report
        ? [{ type: 'text', text: `The turn was stopped after this edit was applied.\n${report}` }]
        : undefined
    },
    presentCall,
    presentResult,
  }
}
