// A newer DSH on loopback, made of real Cordis, fake services and the built plugin. Like a desktop shell, it has no
// `webServer`: all that a plugin serves goes below /api, behind the login.
import { readFileSync } from 'node:fs'
import { registerHooks } from 'node:module'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { Context } from '../../judge/dsh-packages.ts'
import { connect } from '../../rig/dsh-wire.ts'
import { listenOnLoopback } from '../../rig/loopback.ts'
import { ROOT } from '../../rig/paths.ts'
import { remoteOf } from './remote.ts'
import { type Release, servicesOf } from './services.ts'

const COOKIE = 'dsh-auth=yes'
const SCRIPTS = [
  'node_modules/react/umd/react.development.js',
  'node_modules/react-dom/umd/react-dom.development.js',
  'e2e/contract/fake/page-services.js',
  'e2e/contract/fake/page.js',
  'dist/client/index.js',
]

function pageOf(release: Release) {
  const scripts = SCRIPTS.map((path) => `<script src="${path}"></script>`).join('')
  const body = `<div id="root"></div><script>window.release = ${JSON.stringify(release)}</script>${scripts}`
  return `<!doctype html><meta charset="utf-8"><style>.forge-tab { display: flex; height: 600px }</style>${body}`
}

function connectionOf(routes: Map<string, unknown>) {
  return {
    rpc: {
      handle() {
        throw new Error('cannot get property "webServer" without inject')
      },
    },
    fetch: {
      register(route) {
        if (!/^\/api(\/[\w$.-]+)+$/.test(route.path) || routes.has(route.path))
          throw new Error(`connection: invalid exact Fetch route ${route.path}`)
        routes.set(route.path, route)
      },
    },
  }
}

async function loadPlugin(ctx, services, home: string) {
  // Provided by a plugin, a service is out of reach for those that do not inject it.
  await ctx.plugin((provider) => Object.entries(services).forEach(([name, service]) => provider.provide(name, service)))
  const before = process.env.DSH_HOME
  process.env.DSH_HOME = home
  const fiber = ctx.plugin({ ...(await import(pathToFileURL(join(ROOT, 'dist/host/index.js')).href)) })
  await fiber
  await new Promise(setImmediate)
  if (before === undefined) delete process.env.DSH_HOME
  else process.env.DSH_HOME = before
  return fiber
}

/** `inside` is given the context and the services, for tests that play another plugin. */
export const bootFake =
  (release: Release, inside = {}) =>
  async (options) => {
    const ctx = new Context()
    const routes = new Map()
    const services = { ...servicesOf(ctx, release, options), connection: connectionOf(routes) }
    const offered = Object.fromEntries(Object.entries(services).filter(([name]) => !release.without?.includes(name)))
    const catalog = new URL(`catalog.ts?version=${release.formatVersion}`, import.meta.url).href
    const hooks = registerHooks({
      resolve: (name, context, next) =>
        name === '@deepseek-ai/dsh-session-format-catalog' ? { url: catalog, shortCircuit: true } : next(name, context),
    })
    const plugin = await loadPlugin(ctx, offered, options.home)
    const remote = remoteOf(services)

    function answer(request: Request) {
      const { pathname, searchParams } = new URL(request.url)
      if (searchParams.has('token'))
        return new Response(null, {
          status: 303,
          headers: { location: './', 'set-cookie': `${COOKIE}; SameSite=Strict` },
        })
      if (request.headers.get('cookie') !== COOKIE) return new Response('unauthorized', { status: 401 })
      if (pathname === '/') return new Response(pageOf(release), { headers: { 'content-type': 'text/html' } })
      if (SCRIPTS.includes(pathname.slice(1))) return new Response(readFileSync(join(ROOT, pathname)))
      if (routes.get(pathname)?.methods.includes(request.method)) return routes.get(pathname).fetch(request)
      return request.method === 'POST' ? remote(request) : new Response('not found', { status: 404 })
    }
    const { origin, close } = await listenOnLoopback(async (incoming, outgoing) => {
      const { url, method, headers } = incoming
      const response = await answer(
        new Request(origin + url, { method, headers, ...(method === 'POST' && { body: await buffer(incoming) }) }),
      )
      outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.bytes())
    })

    async function stop() {
      await close()
      for (const agent of services.agents.list()) {
        await agent.whenIdle()
        await services.sessions.flush(agent.session)
      }
      await plugin.dispose()
      hooks.deregister()
    }
    const pageUrl = `${origin}/?token=scripted`
    Object.assign(inside, { ctx, services })
    return { url: origin, pageUrl, ...(await connect(pageUrl)), workspaceId: 'workspace', stop }
  }
