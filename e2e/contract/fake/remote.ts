// The calls that the tests and the page make. DSH's published schemas check their arguments.
import { randomUUID } from 'node:crypto'
import { checkCall, nextModelOf } from '../published/code.ts'
import { DEFAULT_MODEL } from './services.ts'
import { message } from './session.ts'

export function remoteOf({
  agents,
  agentPresets,
  attachments,
  commands,
  sessionController,
  sessionQuery,
  sessionTitle,
  workspaceRegistry,
}) {
  const [workspace] = workspaceRegistry.list()
  const agentOf = async (id: string) => (await sessionController.resolveAgent(id)).agent
  const blockOf = async (part) =>
    part.type === 'image'
      ? {
          type: 'image',
          attachment: (await attachments.saveImages([{ ...part, data: Buffer.from(part.data, 'base64') }]))[0],
        }
      : part

  const methods = {
    'workspace/create': () => ({ workspace: { workspaceId: workspace.id } }),
    // In place of the stream `workspace/follow`.
    'fake/archive': () => ({ archivedSessionIds: workspaceRegistry.archivedSessionIds }),
    'session/modelCatalog': () => sessionController.modelCatalog(),
    'session/list': () => ({
      items: agents.list().map(({ id, status, session }) => ({
        sessionId: id,
        running: status === 'running',
        parentSessionId: session.header.parentSession,
      })),
    }),
    async 'session/create'() {
      const sessionId = `session-${randomUUID()}`
      await agents.create({
        sessionId,
        meta: { cwd: workspace.path },
        agentOptions: DEFAULT_MODEL,
        setup: agentPresets.mount,
      })
      return { sessionId }
    },
    'session/rename': async ({ request }) =>
      sessionTitle.rename((await agentOf(request.sessionId)).session, request.title),
    async 'session/prompt'({ request: { sessionId, requestId, content } }) {
      const prompt = message('user', { kind: 'user', rpcId: requestId }, await Promise.all(content.map(blockOf)))
      const agent = await agentOf(sessionId)
      // Once the controller has looked at a session, its log decides the model.
      agent.route = nextModelOf(agent.session.snapshotEvents()) ?? DEFAULT_MODEL
      agent.followup(prompt)
      return { accepted: true }
    },
    async 'session/page'({ request: { address, throughSeq } }) {
      const { events } = await sessionQuery.observeSession(address.sessionId)
      if (throughSeq >= events.length)
        throw new Error(`session page through seq ${throughSeq} is past cursor ${events.length - 1}`)
      return { records: events.slice(0, throughSeq + 1).map((event) => ({ type: 'event', event })), hasMore: false }
    },
    'commands/execute': async ({ agentId, line }) => ({
      result: await commands.registered
        .find(({ name }) => line === `/${name}`)
        .handler({ agent: await agentOf(agentId), rawInput: '' }),
    }),
  }

  return async (request: Request) => {
    const { rpcId, method, payload } = await request.json()
    const result = await checkCall(method, payload.args)
      .then(() => methods[method](payload.args))
      .then(
        (value) => ({ ok: true, value }),
        ({ message }) => ({ ok: false, error: { code: 'gateway/internal', message, details: {} } }),
      )
    return Response.json({ type: 'server-response', rpcId, result })
  }
}
