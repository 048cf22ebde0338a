import { keepLatest } from '../../remember.ts'
import { outcomeOf } from '../refusal.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import { finishTurn, saveCheckpoint, startTurn, type Turn, whyNoCheckpoint } from '../storage/turns.ts'
import type { CallEnd, CallStart, Outcome, Prompt } from '../types.ts'
import { describeHead, GitRepository } from './git-repository.ts'
import { Ledger } from './ledger.ts'
import type { Scanner } from './scanner.ts'
import { Seen } from './seen.ts'

type Snapshot = Outcome<{ root: string }>

/** Runs a job after the earlier ones of the same workspace. */
export type InOrder = <Value>(workspace: string, job: () => Promise<Value>) => Promise<Value>

interface Session {
  ledger: Ledger
  /** The latest. Its row is written at once, ahead of its snapshot, because edits wait for no snapshot. */
  turn: Promise<Turn>
  isRunning: boolean
}

const REMEMBERED_SESSIONS = 10

const withoutRoot = (snapshot: Snapshot): Outcome => (snapshot.ok ? { ok: true } : snapshot)

/** Records turns and their calls. A failed snapshot is recorded as such: an older one never stands in for it. */
export class Recorder {
  readonly #storage: Storage
  readonly #scanner: Scanner
  readonly #inOrder: InOrder
  readonly #openEdits = new Set<string>()
  readonly #sessions = new Map<string, Session>()
  /** By workspace and session. A model remembers what it saw in earlier turns, so this outlives their ledgers. */
  readonly #seen = new Map<string, Seen>()

  constructor(storage: Storage, scanner: Scanner, inOrder: InOrder) {
    this.#storage = storage
    this.#scanner = scanner
    this.#inOrder = inOrder
  }

  /** `record` runs even when storing the snapshot fails, as on a full disk. */
  async #withSnapshot(ledger: Ledger, deadline: number, record: (snapshot: Snapshot) => void) {
    function* capture(): Sliced<{ snapshot: Snapshot }> {
      const snapshot = yield* ledger.scan(deadline)
      record(snapshot)
      return { snapshot }
    }
    const stored = await outcomeOf(() => this.#storage.sliced(capture))
    if (!stored.ok) await this.#storage.transaction(() => record(stored))
    return withoutRoot(stored.ok ? stored.snapshot : stored)
  }

  #seenIn({ workspace, sessionId }: Prompt) {
    const key = `${workspace}\0${sessionId}`
    return keepLatest(this.#seen, key, this.#seen.get(key) ?? new Seen(workspace), REMEMBERED_SESSIONS)
  }

  begin(prompt: Prompt, deadline: number) {
    const { workspace, sessionId } = prompt
    const storage = this.#storage
    const earlier = this.#sessions.get(sessionId)
    const isSamePlace = earlier?.ledger.workspace === workspace
    // A prompt that steers a running turn ends the part that belongs to the prompt before it.
    const steered = earlier?.isRunning ? earlier.turn : undefined
    const ledger = isSamePlace ? earlier.ledger : new Ledger(storage, this.#scanner, workspace, this.#seenIn(prompt))
    const head = GitRepository.around(workspace)?.head()
    const started = storage.transaction(() => startTurn(storage, prompt, head ? describeHead(head) : null))
    started.catch(() => undefined)
    this.#sessions.set(sessionId, { ledger, turn: started, isRunning: true })
    return this.#inOrder(workspace, async () => {
      const [turn, previous] = [await started, await steered?.catch(() => undefined)]
      ledger.refused.clear()
      return this.#withSnapshot(ledger, deadline, (snapshot) => {
        if (previous) finishTurn(storage, previous, isSamePlace && snapshot.ok ? snapshot.root : null)
        saveCheckpoint(storage, turn, snapshot)
      })
    })
  }

  async end(sessionId: string, deadline: number): Promise<Outcome> {
    const session = this.#sessions.get(sessionId)
    if (!session?.isRunning) return { ok: true }
    session.isRunning = false
    return this.#inOrder(session.ledger.workspace, async () => {
      const turn = await session.turn
      const finish = (snapshot: Snapshot) => finishTurn(this.#storage, turn, snapshot.ok ? snapshot.root : null)
      try {
        if (turn.before) return await this.#withSnapshot(session.ledger, deadline, finish)
        await this.#storage.transaction(() => finish(whyNoCheckpoint(turn)))
        return whyNoCheckpoint(turn)
      } finally {
        this.#forgetIfDone(sessionId)
      }
    })
  }

  async beforeCall(sessionId: string, start: CallStart, deadline: number): Promise<Outcome> {
    const session = this.#sessions.get(sessionId)
    if (!session) return whyNoCheckpoint(undefined)
    const { ledger } = session
    if (start.kind === 'edit') {
      this.#openEdits.add(start.id)
      return this.#storage.transaction(async () => {
        const turn = await session.turn
        if (turn.refusal) return whyNoCheckpoint(turn)
        ledger.beforeEdit(turn, start)
        return { ok: true }
      })
    }
    const askedAt = performance.now()
    return this.#inOrder(ledger.workspace, async () => {
      const turn = await session.turn
      return turn.before
        ? this.#storage.sliced(() => ledger.beforeCommand(turn, start, askedAt, deadline))
        : whyNoCheckpoint(turn)
    })
  }

  async afterCall(sessionId: string, end: CallEnd, deadline: number): Promise<Outcome> {
    const ledger = this.#sessions.get(sessionId)?.ledger
    const isEdit = this.#openEdits.delete(end.id)
    if (!ledger) return { ok: true }
    if (isEdit) return this.#storage.transaction(() => (ledger.afterEdit(end), { ok: true }))
    return this.#inOrder(ledger.workspace, async () => {
      if (!ledger.noteEnd(end)) return { ok: true }
      const outcome = await this.#withSnapshot(ledger, deadline, () => undefined)
      this.#forgetIfDone(sessionId)
      return outcome
    })
  }

  #forgetIfDone(sessionId: string) {
    const session = this.#sessions.get(sessionId)
    if (session && !session.isRunning && session.ledger.isIdle()) this.#sessions.delete(sessionId)
  }
}
