// Calls DSH as its page does. Tests name methods as 0.1.0-rc.8 does, and a DSH with a login gets them respelled.
import { randomUUID } from 'node:crypto'

async function post(url: string, method: string, payload: object, headers = {}) {
  const response = await fetch(`${url}/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
  })
  if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
  const { result } = await response.json()
  if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
  return result.value
}

/** The later method and its named arguments. */
function respell(method: string, payload): [method: string, args: object] {
  switch (method) {
    case 'session.list':
      return ['session/list', { _request: payload }]
    case 'session.prompt':
      return ['session/prompt', { request: { requestId: randomUUID(), ...payload } }]
    case 'session.history': {
      const { sessionId, throughSeq = Number.MAX_SAFE_INTEGER, ...page } = payload
      return ['session/page', { request: { address: { kind: 'session', sessionId }, throughSeq, ...page } }]
    }
    case 'schedule.catalog':
      return ['schedule/catalog', {}]
    case 'session.models':
      return ['session/modelCatalog', {}]
    case 'agentPreset.select':
      return [
        'agentPresets/select',
        { agentId: payload.sessionId, agentPreset: payload.agentPreset.replace(/^code$/, 'ptc') },
      ]
    case 'commands/execute':
      return [method, { agentId: payload.args.agentId, line: payload.args.line, submittedAttachments: [] }]
    case 'fileUploads/upload':
      return [method, payload.args]
    default:
      return [method.replace('.', '/'), { request: payload }]
  }
}

async function logIn(pageUrl: URL) {
  const response = await fetch(pageUrl, { redirect: 'manual' })
  const cookie = response.headers.getSetCookie()[0]?.split(';')[0]
  if (!cookie) throw new Error(`DSH did not take its own token: HTTP ${response.status}`)
  return cookie
}

/**
 * `call` takes one of DSH's unary methods, or a plugin's on its own channel, and throws on a refusal. `get` fetches a
 * path. `appPath` is where the plugin serves the app.
 */
export async function connect(printedUrl: string) {
  const pageUrl = new URL(printedUrl)
  const { origin } = pageUrl
  if (!pageUrl.searchParams.has('token'))
    return {
      call: (method: string, payload = {}, channel = '/api') => post(origin + channel, method, payload),
      get: (path: string) => fetch(origin + path),
      appPath: '/message-forge',
    }

  const headers = { cookie: await logIn(pageUrl) }
  function remote(method: string, payload: object) {
    const [name, args] = respell(method, payload)
    return post(`${origin}/api`, name, { args }, headers)
  }
  /** A page must name its last event, and only the refusal of a later one says which that is. */
  async function history(payload: object) {
    const { records, hasMore } = await remote('session.history', payload).catch((error) => {
      const cursor = /past cursor (-?\d+)/.exec(error.message)
      if (!cursor) throw error
      return remote('session.history', { ...payload, throughSeq: Number(cursor[1]) })
    })
    return { events: records, hasMore }
  }
  const ofPlugin = (channel: string, name: string, request: object) =>
    post(`${origin}/api`, `${channel.slice(1)}/call`, { name, request }, headers)

  const READINGS = {
    'session.history': history,
    /** Of a new session. */
    'session.models': async () => ({ current: (await remote('session.models', {})).default }),
    /** DSH tells of its archive only in a stream, so the plugin is asked what DSH's registry holds. */
    async 'workspace.list'() {
      const { value } = await ofPlugin('/message-forge-rpc', 'logs.list', {})
      return {
        archivedSessionIds: value.flatMap(({ sessionId, archived }) => (sessionId && archived ? [sessionId] : [])),
      }
    },
  }
  return {
    call(method: string, payload = {}, channel = '/api') {
      if (channel !== '/api') return ofPlugin(channel, method, payload)
      return READINGS[method]?.(payload) ?? remote(method, payload)
    },
    get: (path: string) => fetch(origin + path, { headers }),
    appPath: '/api/message-forge',
  }
}
