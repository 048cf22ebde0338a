// Takes the checkpoints as DSH runs turns.
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { HostAdapter, LiveSession, StepStart } from '../adapter.ts'
import type { CheckpointStore } from '../checkpoints/index.ts'
import { realPath } from '../checkpoints/paths.ts'
import { editedPaths, mayWrite } from './tools.ts'

/** A store that hangs must not hold turns up for good. */
const LONGEST_HOLD_MS = 60_000

/** On few cores, a scan that started at once would delay the model request. */
const HEAD_START_MS = 30

/** The work of one session and its subagents, which may go on in the background after its own turn has ended. */
interface Work {
  messageId: string
  /** Starts the snapshot, unless it has started. */
  capture: () => Promise<unknown>
  running: Set<string>
  /** By real path, the files whose bytes are kept from before their first edit. */
  kept: Set<string>
}

export class Watcher {
  readonly #dsh: HostAdapter
  readonly #store: CheckpointStore
  /** By the id of the root session. */
  readonly #work = new Map<string, Work>()
  #restoring: Promise<unknown> = Promise.resolve()
  #gate = this.#restoring

  constructor(dsh: HostAdapter, store: CheckpointStore) {
    this.#dsh = dsh
    this.#store = store
    dsh.beforeStep((step) => this.#beforeStep(step))
    dsh.beforeTool(({ session, name, arguments: input }) => this.#beforeTool(session, name, input))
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
    const root = this.rootOf(session)
    const workspace = root.header.cwd
    const known = this.#work.get(root.id)
    const own = messages.find(({ source }) => source.kind === 'user') ?? (step === 1 ? messages.at(-1) : undefined)
    // A subagent that wakes up later works on behalf of the root's latest prompt.
    const resumed = known?.running.size ? undefined : (known?.messageId ?? own?.id)
    const messageId = root.id === session.id ? own?.id : resumed
    const running = known?.running ?? new Set()
    running.add(session.id)
    if (!messageId || !workspace) return
    void known?.capture()
    let captured: Promise<unknown> | undefined
    const capture = () => (captured ??= this.#store.beginTurn({ workspace, sessionId: root.id, messageId }))
    setTimeout(() => void capture(), HEAD_START_MS)
    this.#work.set(root.id, { messageId, capture, running, kept: new Set() })
  }

  async #beforeTool(session: LiveSession, tool: string, input: unknown) {
    const rootId = this.rootOf(session).id
    const { cwd } = session.header
    const work = this.#work.get(rootId)
    if (!cwd || !work || !mayWrite(tool)) return
    await work.capture()
    const keep = async (path: string) => {
      if (!work.kept.has(path) && (await this.#store.beforeEdit(rootId, path)).ok) work.kept.add(path)
    }
    await Promise.all(editedPaths(tool, input).map((path) => keep(realPath(resolve(cwd, path)))))
  }

  #afterTurn(sessionId: string) {
    for (const [rootId, { capture, running }] of this.#work) {
      if (!running.delete(sessionId) || running.size > 0) continue
      void capture()
      void this.#store.endTurn(rootId)
    }
  }
}
