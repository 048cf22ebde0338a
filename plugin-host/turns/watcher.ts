// Takes the checkpoints as DSH runs turns.
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { HostAdapter, JobChange, LiveSession, StepStart, ToolCall } from '../adapter.ts'
import type { CheckpointStore } from '../checkpoints/index.ts'
import { callOf, delegates, readPathsOf } from './tools.ts'

/** A store that hangs must not hold turns up for good. */
const LONGEST_HOLD_MS = 60_000

/** On few cores, a scan that started at once would delay the model request. */
const HEAD_START_MS = 30

const REMEMBERED_READS = 50

/** The work of one session and its subagents, which may go on in the background after its own turn has ended. */
interface Work {
  messageId: string
  /** Starts the snapshot, unless it has started. */
  capture: () => Promise<unknown>
  running: Set<string>
  /** The latest files and folders that the models have read, by absolute path. An edit may write out what one of them held. */
  read: string[]
}

export class Watcher {
  readonly #dsh: HostAdapter
  readonly #store: CheckpointStore
  /** By the id of the root session. */
  readonly #work = new Map<string, Work>()
  /** Running jobs by id. `rootId` is set once one has outlived its call, and is a call of its own. */
  readonly #jobs = new Map<string, JobChange & { rootId?: string }>()
  /** Ends the open calls that wait for other agents, each by the id of the session that made it. */
  readonly #delegations = new Map<() => void, string>()
  #restoring: Promise<unknown> = Promise.resolve()
  #gate = this.#restoring

  constructor(dsh: HostAdapter, store: CheckpointStore) {
    this.#dsh = dsh
    this.#store = store
    dsh.beforeStep((step) => this.#beforeStep(step))
    dsh.aroundTool((call) => this.#aroundTool(call))
    dsh.onJob((change) => this.#onJob(change))
    dsh.afterTurn(({ session }) => this.#afterTurn(session.id))
  }

  /** Runs `job` after those before it, and lets no session take a step until it has ended. */
  alone<Result>(job: () => Promise<Result>) {
    const result = this.#restoring.then(job)
    this.#restoring = result.catch(() => undefined)
    this.#gate = Promise.race([this.#restoring, sleep(LONGEST_HOLD_MS, undefined, { ref: false })])
    return result
  }

  rootOf(session: LiveSession): LiveSession {
    const { origin, parentSession } = session.header
    const parent = origin === 'subagent' && parentSession && this.#dsh.live(parentSession)
    return parent ? this.rootOf(parent) : session
  }

  async #beforeStep({ session, messages, step }: StepStart) {
    await this.#gate
    // A subagent that runs here shows each call of its own, so what changes between them is not its doing.
    for (const [end, parentId] of this.#delegations) if (parentId === session.header.parentSession) end()
    const root = this.rootOf(session)
    const workspace = root.header.cwd
    const known = this.#work.get(root.id)
    const own = messages.find(({ source }) => source.kind === 'user') ?? (step === 1 ? messages.at(-1) : undefined)
    // A subagent that wakes up later works on behalf of the root's latest prompt.
    const resumed = known?.running.size ? undefined : (known?.messageId ?? own?.id)
    const messageId = root.id === session.id ? (own?.id ?? resumed) : resumed
    const running = known?.running ?? new Set()
    running.add(session.id)
    if (!messageId || !workspace) return
    void known?.capture()
    let captured: Promise<unknown> | undefined
    const capture = () => (captured ??= this.#store.beginTurn({ workspace, sessionId: root.id, messageId }))
    setTimeout(() => void capture(), HEAD_START_MS)
    this.#work.set(root.id, { messageId, capture, running, read: known?.read ?? [] })
  }

  async #aroundTool({ session, id: loggedId, name, arguments: input }: ToolCall) {
    const rootId = this.rootOf(session).id
    const work = this.#work.get(rootId)
    const read = readPathsOf(name, input).map((path) => resolve(session.directory() ?? '', path))
    if (work && read.length > 0) work.read = [...new Set([...read, ...work.read])].slice(0, REMEMBERED_READS)
    const call = work?.running.size ? callOf(name, input) : undefined
    const directory = call && session.directory()
    if (!call || !directory) return undefined
    const id = crypto.randomUUID()
    void work?.capture()
    await this.#store.beforeCall(rootId, { ...call, id, loggedId, sessionId: session.id, directory, read: work?.read })
    const end = (failed = false) => {
      this.#delegations.delete(end)
      for (const job of this.#jobs.values()) {
        if (job.sessionId !== session.id || job.rootId || call.kind === 'edit') continue
        job.rootId = rootId
        void this.#store.beforeCall(rootId, {
          id: job.id,
          kind: 'job',
          sessionId: session.id,
          tool: job.kind,
          text: job.label,
          directory,
        })
      }
      void this.#store.afterCall(rootId, { id, time: Date.now(), failed })
    }
    if (delegates(name)) this.#delegations.set(end, session.id)
    return end
  }

  #onJob(change: JobChange) {
    const { id, kind, isRunning } = change
    const rootId = this.#jobs.get(id)?.rootId
    if (isRunning && !delegates(kind)) this.#jobs.set(id, change)
    if (isRunning) return
    this.#jobs.delete(id)
    if (rootId) void this.#store.afterCall(rootId, { id, time: Date.now() })
  }

  #afterTurn(sessionId: string) {
    for (const [rootId, { capture, running }] of this.#work) {
      if (!running.delete(sessionId) || running.size > 0) continue
      void capture()
      void this.#store.endTurn(rootId)
    }
  }
}
