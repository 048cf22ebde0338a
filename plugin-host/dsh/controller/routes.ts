// Calls and the app's files both go below /api: that is behind the login, and desktop shells carry it without a server.
import { readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { lookup } from 'mrmime'
import * as v from 'valibot'
import type { HostAdapter } from '../../adapter.ts'
import type { Context } from './api.ts'

const CALL_PATH = '/api/message-forge-rpc/call'
const APP_PATH = '/api/message-forge'

/** The envelope of `connection.rpc.call`, so that the page calls us over whatever carries its own calls. */
const envelope = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ rpcId: v.string(), payload: v.object({ name: v.string(), request: v.optional(v.unknown()) }) }),
)

export function serveCalls({ connection }: Context, handle: Parameters<HostAdapter['serveCalls']>[0]) {
  connection.fetch.register({
    path: CALL_PATH,
    methods: ['POST'],
    requestBody: 'buffered',
    async fetch(request) {
      // A form on another page can send other types without asking first.
      if (request.headers.get('content-type')?.split(';')[0] !== 'application/json')
        return new Response('The body must be application/json.', { status: 415 })
      const parsed = v.safeParse(envelope, await request.text())
      if (!parsed.success) return new Response('The body is not a call.', { status: 400 })
      const { rpcId, payload } = parsed.output
      const value = await handle(payload.name, payload.request)
      return Response.json({ type: 'server-response', rpcId, result: { ok: true, value } })
    },
  })
}

export function serveApp({ connection }: Context, folder: string) {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const file = join(entry.parentPath, entry.name)
    const path = relative(folder, file).replaceAll(sep, '/')
    const headers = {
      'content-type': lookup(path) ?? 'application/octet-stream',
      // The name of an asset changes with its content.
      'cache-control': path.startsWith('assets/') ? 'private, max-age=31536000, immutable' : 'no-cache',
    }
    connection.fetch.register({
      path: `${APP_PATH}/${path}`,
      methods: ['GET'],
      requestBody: 'buffered',
      fetch: async () => new Response(await readFile(file), { headers }),
    })
  }
}
