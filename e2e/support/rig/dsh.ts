import { globSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { bootDsh, type StopSignal } from './boot-dsh.ts'
import { scripted, type Step } from './model-script.ts'
import type { ModelServer } from './model-server.ts'
import { type Release, TESTED_DSH } from './paths.ts'
import { copyInstalledPlugin, hasPlugin, removePlugin } from './plugin.ts'
import { scratchFolder } from './scratch.ts'

const WAIT_TIMEOUT_MS = 60_000

/** One DSH home and workspace, and the `dsh web` that runs on them. It starts out stopped and without the plugin. */
export class Dsh {
  #scratch = scratchFolder('dsh')
  #server?: Awaited<ReturnType<typeof bootDsh>>
  #port = 0
  readonly home = join(this.#scratch.path, 'home')
  readonly sessionsFolder = join(this.home, 'sessions')
  readonly workspace = join(this.#scratch.path, 'workspace')
  readonly model: ModelServer
  /** The DSH that the next start runs. Setting a later one is an update. */
  release: Release
  /** Added to DSH's environment at its next start. */
  env: Record<string, string> = {}
  /** All that DSH has printed, over every start. */
  output = ''

  constructor(model: ModelServer, release: Release = TESTED_DSH) {
    this.release = release
    this.model = model
    for (const folder of [this.home, this.workspace]) mkdirSync(folder)
  }

  get #running() {
    if (!this.#server) throw new Error('DSH is not running. Call start() first.')
    return this.#server
  }
  get url() {
    return this.#running.url
  }
  /** The address to open in a browser. On a DSH with a login, it logs in. */
  get pageUrl() {
    return this.#running.pageUrl
  }
  get workspaceId() {
    return this.#running.workspaceId
  }

  get hasPlugin() {
    return hasPlugin(this.home)
  }

  /** Later starts keep the port, because browser storage belongs to it. */
  async start() {
    this.#server ??= await bootDsh({
      release: this.release,
      env: this.env,
      home: this.home,
      workspace: this.workspace,
      modelUrl: this.model.url,
      port: this.#port,
      log: (text) => (this.output += text),
    })
    this.#port = Number(new URL(this.url).port)
  }

  /** SIGKILL stands for a crash. */
  async stop(signal?: StopSignal) {
    await this.#server?.stop(signal)
    this.#server = undefined
  }

  async restart(signal?: StopSignal) {
    await this.stop(signal)
    await this.start()
  }

  async restartOnAnotherPort() {
    const old = this.#port
    while (this.#port === old) {
      this.#port = 0
      await this.restart()
    }
  }

  /** Call before the first start. */
  installPlugin() {
    return copyInstalledPlugin(this)
  }

  /** Writes the profile's patch file, as a user would. A running DSH reloads it. */
  configure(...patches: object[]) {
    writeFileSync(join(this.home, 'profiles/web/cordis.patch.yml'), JSON.stringify(patches))
  }

  /** Uninstalls the plugin and starts DSH again without it. */
  async removePlugin() {
    await this.stop()
    await removePlugin(this)
    await this.start()
  }

  async [Symbol.asyncDispose]() {
    await this.stop()
    this.#scratch.remove()
  }

  call(method: string, payload = {}, channel?: string) {
    return this.#running.call(method, payload, channel)
  }

  /** Fetches a path, logged in if DSH has a login. */
  get(path: string) {
    return this.#running.get(path)
  }

  /** Fetches a file of the app from the plugin. */
  getAppFile(path: string) {
    return this.get(`${this.#running.appPath}/${path}`)
  }

  async createSession(options = {}): Promise<string> {
    return (await this.call('session.create', { workspaceId: this.workspaceId, ...options })).sessionId
  }

  async sessions() {
    return (await this.call('session.list')).items
  }

  /** The session's events, or those of its latest `maxMessages` messages. Does not wake the session. */
  async events(sessionId: string, maxMessages = 1_000_000) {
    const { events } = await this.call('session.history', { sessionId, maxMessages })
    return events.map(({ event }) => event)
  }

  /** Queues a prompt and returns at once. */
  send(sessionId: string, text: string, ...steps: Step[]) {
    const content = [{ type: 'text', text: steps.length ? scripted(text, ...steps) : text }]
    return this.call('session.prompt', { sessionId, mode: 'queue', content })
  }

  /** Runs one turn, with the model playing `steps`, and returns the reason of its `turn/end`. */
  async prompt(sessionId: string, text: string, ...steps: Step[]) {
    const latestEnd = async () => (await this.events(sessionId, 1)).findLast(({ type }) => type === 'turn/end')
    const before = (await latestEnd())?.seq ?? -1
    await this.send(sessionId, text, ...steps)
    await this.#waitFor(`a turn of ${sessionId} to end`, async () => (await latestEnd())?.seq > before)
    await this.waitForIdle(sessionId)
    return (await latestEnd()).data.reason
  }

  /** Runs a slash command, such as `/compact`, and returns its result. */
  async command(sessionId: string, line: string) {
    const { result } = await this.call('commands/execute', { args: { agentId: sessionId, line, images: [] } })
    await this.waitForIdle(sessionId)
    return result
  }

  waitForIdle(sessionId: string) {
    return this.#waitFor(`${sessionId} to be idle`, async () =>
      (await this.sessions()).some((session) => session.sessionId === sessionId && !session.running),
    )
  }

  /** Waits until DSH has the words of a reply that hangs. */
  waitForHangingReply(sessionId: string, text: string) {
    // From format v2 a reply is logged only when it ends, and the model's side is all that can be seen.
    const hasArrived = async () =>
      /\.v\d+\./.test(basename(this.logPath(sessionId)))
        ? this.model.hanging.has(text)
        : (await this.events(sessionId)).some(({ data }) => data.chunk?.text === text)
    return this.#waitFor(`"${text}" to be streamed`, hasArrived)
  }

  /** The session's log on disk. Writes lag by up to 200 ms while DSH runs. */
  logPath(sessionId: string) {
    const path = globSync(`*/${sessionId}/session*.jsonl.zstd`, { cwd: this.sessionsFolder }).sort().at(-1)
    if (!path) throw new Error(`${sessionId} has no log in ${this.sessionsFolder}`)
    return join(this.sessionsFolder, path)
  }

  async #waitFor(what: string, isDone: () => Promise<boolean>) {
    const deadline = Date.now() + WAIT_TIMEOUT_MS
    while (!(await isDone())) {
      if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}. DSH printed:\n${this.output}`)
      await sleep(50)
    }
  }
}
