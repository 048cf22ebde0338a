import sirv from 'sirv'
import { listenOnLoopback } from './loopback.ts'
import { BUILT_APP } from './paths.ts'

/** A plain static host. The sub-path catches any URL in the app that assumes it is served from the root. */
export async function serveApp({ folder = BUILT_APP, subPath = '/tools/forge/' } = {}) {
  const serveFile = sirv(folder, { dev: true })
  const { origin, close } = await listenOnLoopback((request, response) => {
    if (!request.url?.startsWith(subPath)) return void response.writeHead(404).end()
    request.url = request.url.slice(subPath.length - 1)
    serveFile(request, response)
  })
  return { url: origin + subPath, close }
}
