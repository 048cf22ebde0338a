import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import openBrowser from 'open'
import sirv from 'sirv'
import { EXIT, print, printError, UsageError } from './output.ts'

/** Always the same, because the browser keeps the library for each port apart. */
const DEFAULT_PORT = 7343
const HOST = '127.0.0.1'

export async function run(args: string[]) {
  const { values } = parseArgs({ args, options: { port: { type: 'string' }, 'no-browser': { type: 'boolean' } } })
  const { port = String(DEFAULT_PORT) } = values
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new UsageError(`"${port}" is not a port number.`)

  const serve = sirv(fileURLToPath(new URL('../app', import.meta.url)), { etag: true, maxAge: 0 })
  const server = createServer((request, response) => {
    // The file server fails on a range that runs backwards, and misreads any but the plainest.
    const [, start, end] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '') ?? []
    if (end && Number(end) < Number(start)) return void response.writeHead(416).end()
    if (!start) delete request.headers.range
    serve(request, response)
  }).listen(Number(port), HOST)
  try {
    await once(server, 'listening')
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error
    printError(
      `Port ${port} is in use. If the workbench is running already, open http://${HOST}:${port}/. Otherwise choose another with --port.`,
    )
    return EXIT.refused
  }
  const url = `http://${HOST}:${(server.address() as { port: number }).port}/`
  print(`Message Forge is at ${url}`, 'Press Ctrl+C to stop.')
  if (!values['no-browser'])
    await openBrowser(url).catch(() => print('No browser could be started. Open that address in one.'))
  return EXIT.ok
}
