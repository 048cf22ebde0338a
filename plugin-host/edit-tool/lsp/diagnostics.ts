// The three ways in which servers give their diagnostics.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Diagnostic, DocumentDiagnosticReport } from 'vscode-languageserver-protocol'
import { uriOf } from './connection.ts'
import type { Server } from './server.ts'

const TSSERVER_REQUEST = 'typescript.tsserverRequest'
const POLL_MS = 10
const QUIET_MS = 40
/** Many servers clear a file's list before they send the real one. */
const QUIET_AFTER_EMPTY_MS = 250

interface TsserverDiagnostic {
  start: { line: number; offset: number }
  text: string
  code: number
  category: string
}

const isTsserver = ({ connection }: Server) =>
  connection.capabilities.executeCommandProvider?.commands.includes(TSSERVER_REQUEST) ?? false

/** Whether the server answers when asked, and so can be asked about files that did not change. */
export const canBeAsked = (server: Server): boolean =>
  Boolean(server.connection.capabilities.diagnosticProvider) || isTsserver(server)

/** The errors and warnings of an open document. */
export async function problemsOf(server: Server, path: string, signal: AbortSignal): Promise<Diagnostic[]> {
  const { connection } = server
  while (connection.status?.quiescent === false) await pause(server, signal)
  const { health = 'ok', message = 'the project did not load' } = connection.status ?? {}
  if (health === 'error' || /Failed to (?:discover|load)/.test(message)) throw new Error(message.trim().split('\n')[0])
  const get = server.connection.capabilities.diagnosticProvider ? pull : isTsserver(server) ? askTsserver : awaitPush
  return (await get(server, path, signal)).filter(({ severity = 1 }) => severity <= 2)
}

async function pull({ connection }: Server, path: string, signal: AbortSignal) {
  const params = { textDocument: { uri: uriOf(path) } }
  const report = await connection.request<DocumentDiagnosticReport>('textDocument/diagnostic', params, signal)
  // gopls leaves `kind` empty.
  if (!('items' in report)) throw new Error('the server sent no list')
  return report.items
}

/** typescript-language-server's pushes carry no version, and none comes for a file that stays clean. */
async function askTsserver({ connection }: Server, path: string, signal: AbortSignal) {
  const answers = ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map(async (command) => {
    const params = { command: TSSERVER_REQUEST, arguments: [command, { file: uriOf(path) }] }
    const { body } = await connection.request<{ body?: TsserverDiagnostic[] }>(
      'workspace/executeCommand',
      params,
      signal,
    )
    if (!body) throw new Error('the server sent no list')
    return body
  })
  return (await Promise.all(answers)).flat().map(({ start, text, code, category }): Diagnostic => {
    const position = { line: start.line - 1, character: start.offset - 1 }
    const severity = category === 'error' ? 1 : category === 'warning' ? 2 : 4
    return { range: { start: position, end: position }, message: text, code, source: 'ts', severity }
  })
}

async function pause({ connection }: Server, signal: AbortSignal) {
  connection.gone.throwIfAborted()
  signal.throwIfAborted()
  await sleep(POLL_MS)
}

async function awaitPush(server: Server, path: string, signal: AbortSignal) {
  for (;;) {
    // Pyright says only after its start that it wants to be asked.
    if (canBeAsked(server)) return pull(server, path, signal)
    const published = server.documents.published(path)
    const quiet = published?.diagnostics.length ? QUIET_MS : QUIET_AFTER_EMPTY_MS
    if (published && performance.now() - published.at >= quiet) return published.diagnostics
    await pause(server, signal)
  }
}
