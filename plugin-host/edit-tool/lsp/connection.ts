import type { ChildProcess, ChildProcessByStdio } from 'node:child_process'
import { homedir } from 'node:os'
import { basename, resolve } from 'node:path'
import { PassThrough, type Readable, type Writable } from 'node:stream'
import { pathToFileURL } from 'node:url'
import spawn from 'cross-spawn'
import {
  CancellationTokenSource,
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node'
import type {
  ClientCapabilities,
  ConfigurationParams,
  InitializeResult,
  PublishDiagnosticsParams,
  RegistrationParams,
  ServerCapabilities,
} from 'vscode-languageserver-protocol'
import { isRecord } from '../../is-record.ts'
import { environmentWith } from '../programs/find.ts'
import { until } from '../waiting.ts'
import type { ServerSpec } from './server-choice.ts'

const GRACE_MS = 500

const CAPABILITIES: ClientCapabilities = {
  general: { positionEncodings: ['utf-16'] },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    fileOperations: { willRename: true },
  },
  textDocument: {
    synchronization: { didSave: true },
    diagnostic: { dynamicRegistration: true },
    publishDiagnostics: { versionSupport: true },
    formatting: {},
    rangeFormatting: {},
  },
  experimental: { serverStatusNotification: true },
}

interface ServerStatus {
  quiescent: boolean
  health?: string
  message?: string
}

export const uriOf = (path: string): string => pathToFileURL(path).href

/** One server process and the messages to and from it. */
export class Connection {
  /** Settles when the server is ready for requests, or gone. */
  readonly ready: Promise<void>
  capabilities: ServerCapabilities = {}
  /** rust-analyzer answers with empty lists until it has loaded the project, and says when it has. */
  status?: ServerStatus
  onDiagnostics?: (published: PublishDiagnosticsParams) => void
  readonly #child: ChildProcess
  readonly #rpc: MessageConnection
  readonly #life = new AbortController()
  readonly #exited: Promise<void>
  #askedAt?: number

  constructor(spec: ServerSpec, root: string) {
    const [program = '', ...args] = spec.command
    // Not started in the workspace: `python -m x`, npx and Windows would all look for code there first.
    const child = (this.#child = spawn(/[\\/]/.test(program) ? resolve(root, program) : program, args, {
      cwd: homedir(),
      env: environmentWith(spec.env),
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
    }) as ChildProcessByStdio<Writable, Readable, null>)
    this.#exited = new Promise((done) => {
      const end = (reason: string) => {
        this.#life.abort(new Error(reason))
        done()
      }
      child.on('error', () => end(`no server: ${basename(program)} could not be started`))
      child.on('exit', () => end('the server stopped unexpectedly'))
    })
    // vscode-jsonrpc turns a failed write into an unhandled rejection, which would end DSH. So it writes to a buffer.
    const outbox = new PassThrough()
    outbox.pipe(child.stdin).on('error', () => child.kill('SIGKILL'))
    const reader = new StreamMessageReader(child.stdout)
    // Its timer for half a message would outlive the server.
    reader.partialMessageTimeout = 0
    this.#rpc = createMessageConnection(reader, new StreamMessageWriter(outbox))
    this.gone.addEventListener('abort', () => this.#rpc.dispose())
    this.ready = this.#initialize(spec, root)
    this.ready.catch(() => this.stop())
  }

  /** Fires when the process has gone. */
  get gone(): AbortSignal {
    return this.#life.signal
  }

  /** For how many milliseconds the server has been asked and has answered nothing, not even too late. */
  get silentFor(): number {
    return this.#askedAt === undefined ? 0 : performance.now() - this.#askedAt
  }

  async request<Result>(method: string, params: object, signal: AbortSignal): Promise<Result> {
    this.gone.throwIfAborted()
    const cancellation = new CancellationTokenSource()
    try {
      this.#askedAt ??= performance.now()
      const answer = this.#rpc.sendRequest<Result>(method, params, cancellation.token)
      return await until(
        signal,
        answer.finally(() => (this.#askedAt = undefined)),
      )
    } catch (error) {
      if (signal.aborted) cancellation.cancel()
      throw this.gone.aborted ? this.gone.reason : error
    }
  }

  /** Never waits: a server that has stopped reading must not hold up an edit. */
  notify(method: string, params?: object): void {
    const send = async () => (params ? this.#rpc.sendNotification(method, params) : this.#rpc.sendNotification(method))
    send().catch(() => this.#child.kill('SIGKILL'))
  }

  /** Asks the server to exit, and ends it if it does not. */
  async stop(): Promise<void> {
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), GRACE_MS)
    const shutDown = async () => this.#rpc.sendRequest('shutdown')
    shutDown().then(
      () => this.notify('exit'),
      () => this.#child.kill(),
    )
    await this.#exited
    clearTimeout(timer)
  }

  async #initialize({ initializationOptions, settings }: ServerSpec, root: string) {
    const workspaceFolders = [{ uri: uriOf(root), name: basename(root) }]
    const setting = (section?: string) =>
      (section ? section.split('.') : []).reduce<unknown>(
        (value, key) => (isRecord(value) ? value[key] : null),
        settings,
      ) ?? null
    const rpc = this.#rpc
    rpc.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
      items.map(({ section }) => setting(section)),
    )
    rpc.onRequest('workspace/workspaceFolders', () => workspaceFolders)
    rpc.onRequest('workspace/applyEdit', () => ({ applied: false }))
    rpc.onRequest('client/registerCapability', ({ registrations }: RegistrationParams) => {
      if (registrations.some(({ method }) => method === 'textDocument/diagnostic')) {
        this.capabilities.diagnosticProvider ??= { interFileDependencies: true, workspaceDiagnostics: false }
      }
      return null
    })
    rpc.onNotification('experimental/serverStatus', (status: ServerStatus) => void (this.status = status))
    // Progress and prompts need only an answer.
    rpc.onRequest(() => null)
    rpc.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) =>
      this.onDiagnostics?.(params),
    )
    rpc.listen()

    const { capabilities, serverInfo } = await this.request<InitializeResult>(
      'initialize',
      {
        processId: process.pid,
        rootUri: uriOf(root),
        workspaceFolders,
        initializationOptions,
        capabilities: CAPABILITIES,
      },
      this.gone,
    )
    this.capabilities = capabilities
    if (serverInfo?.name === 'rust-analyzer') this.status ??= { quiescent: false }
    this.notify('initialized', {})
    if (settings) this.notify('workspace/didChangeConfiguration', { settings })
  }
}
