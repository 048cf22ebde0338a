// The published code that runs without the rest of its release. The fake Host is built around it.
import sessionCalls from '@deepseek-ai/dsh-api-session-controller/remote'
import workspaceCalls from '@deepseek-ai/dsh-api-workspace-controller/remote'

const CONTROLLER = import.meta.resolve('@deepseek-ai/dsh-api-session-controller/types')
const fromController = (file: string) => import(new URL(file, CONTROLLER).href)

export const { buildModelCatalog } = await fromController('catalog.js')

let selection
const { installModelSelectionProjection } = await fromController('model-selection-projection.js')
installModelSelectionProjection({ sessionProjections: { register: (projection) => (selection = projection) } })

/** The model that the controller gives a session with this log, if the log names one. */
export const nextModelOf = (events) =>
  selection.wire.viewSchema.parse(selection.wire.view(events.reduce(selection.apply, selection.init()))).next

/** Checks the name and the arguments of a `session/…` or `workspace/…` call. */
export async function checkCall(method: string, args) {
  const declared = [...sessionCalls.descriptors, ...workspaceCalls.descriptors].find(({ id }) =>
    id.endsWith(`#${method}`),
  )
  if (!declared && /^(session|workspace)\//.test(method)) throw new Error(`DSH has no call ${method}`)
  for (const { wire, codec } of declared?.parameters ?? []) codec.schema.parse(args[wire])
}
