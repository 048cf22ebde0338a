// A language server that misbehaves on request. Usage: node faulty-server.js FAULT LOG_FILE
import { appendFileSync } from 'node:fs'
import { createMessageConnection } from 'vscode-jsonrpc/node'

const [fault, logFile] = process.argv.slice(2)
appendFileSync(
  logFile,
  `${JSON.stringify({ pid: process.pid, cwd: process.cwd(), key: process.env.DEEPSEEK_API_KEY })}\n`,
)
setInterval(() => {}, 1000)

if (fault === 'exits') process.exit(1)
if (fault === 'babbles') process.stdout.write('Welcome!\r\n\r\nContent-Length: 900\r\n\r\n{')
if (fault === 'deaf') process.on('SIGTERM', () => {})
else {
  const rpc = createMessageConnection(process.stdin, process.stdout)
  const at = { line: 0, character: 0 }
  const publish = (uri, version, ...messages) =>
    rpc.sendNotification('textDocument/publishDiagnostics', {
      uri,
      version,
      diagnostics: messages.map((message) => ({ range: { start: at, end: at }, message })),
    })
  const pulls = fault !== 'pushes-late'
  rpc.onRequest('initialize', () => ({ capabilities: { diagnosticProvider: pulls, documentFormattingProvider: true } }))
  rpc.onRequest(() =>
    fault === 'crashes' ? process.exit(1) : fault === 'errs' ? Promise.reject(new Error('no')) : new Promise(() => {}),
  )
  rpc.onNotification('textDocument/didOpen', ({ textDocument: { uri, version } }) => {
    publish(uri, version)
    publish(uri, version, 'about this text')
    publish(uri, version - 1, 'about an earlier text')
  })
  rpc.listen()
}
