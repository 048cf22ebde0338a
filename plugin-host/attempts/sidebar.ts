// One conversation, one row: the attempt that was shown last is in the sidebar, and every other is archived as soon as
// DSH allows it. An attempt that is still at work keeps its row until that ends, so that the user can see and stop it.
import { titleOf } from '../../workers/engine/host.ts'
import type { HostAdapter, LiveSession, LoggedEvent, SessionLog } from '../adapter.ts'
import type { Conversation } from '../protocol/attempts.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { stillAtWork } from '../protocol/refusals.ts'
import { isInTurn } from '../turns/exchanges.ts'
import { tryOrWarnAsync } from '../warn.ts'
import { allConversations, conversationOf, type LineageHost } from './conversations.ts'
import { handOver } from './hand-over.ts'
import type { Branch } from './lineage.ts'
import { passOnRevertNotes } from './revert-notes.ts'

/** DSH's page closes a session that gets archived. So a page has this long to say that it has moved on by itself. */
const TIDY_AFTER_MS = 5000

const hasTurn = (events: readonly LoggedEvent[]) => events.some(({ type }) => type === 'turn/start')

/** DSH gives a session without a turn no row and no title, and hands it out as the next New Session. */
export async function ensureTurn(session: LiveSession) {
  if (session.isIdle() && !hasTurn(session.events())) await session.appendInCarrierTurn(() => [])
}

/** The title of `from`, if it got that after `to` was made or last named. */
function newerTitleOf(from: SessionLog, to: SessionLog) {
  const namedAt = ({ events }: SessionLog) => events.findLast(({ type }) => type === 'session/title')?.time ?? 0
  const title = titleOf(from.events)?.text
  const isNewer = namedAt(from) > Math.max(namedAt(to), to.header.createdAt)
  return isNewer && title !== titleOf(to.events)?.text ? title : undefined
}

/** Loads `to` only if it needs a change, because DSH writes to every log that it loads. */
async function catchUpWith(dsh: HostAdapter, from: string, to: string) {
  const log = await dsh.read(to)
  if (!hasTurn(log.events)) await ensureTurn(await dsh.wake(to))
  if (from === to) return
  const left = await dsh.read(from)
  const title = newerTitleOf(left, log)
  if (title) (await dsh.wake(to)).rename(title)
  await passOnRevertNotes(dsh, left, log)
}

const unlessRefused = (job: Promise<unknown>) =>
  job.then(
    () => undefined,
    (error: unknown) => {
      if (error instanceof HostRefusal) return error
      throw error
    },
  )

export class Sidebar {
  readonly #host: LineageHost
  /** A session of each conversation that may have a row too many. At first any may, since DSH may have been killed. */
  #untidy: Set<string> | 'all' = 'all'
  #timer?: NodeJS.Timeout
  #queue: Promise<unknown> = Promise.resolve()
  #archiving?: string

  constructor(host: LineageHost) {
    this.#host = host
    host.dsh.onDispose(() => clearTimeout(this.#timer))
  }

  /** Records a new branch as its conversation's row. */
  async add(branch: Omit<Branch, 'createdAt'>) {
    const { lineage } = this.#host
    const time = lineage.now()
    this.tidyLater(branch.sessionId)
    await Promise.all([
      lineage.mark(branch.sessionId, { shownAt: time, keptAt: time }),
      lineage.add({ ...branch, createdAt: time }),
    ])
  }

  /** Makes a session its conversation's row, with the pin, the reminders and the title. Nothing is stopped for it. */
  show(sessionId: string, { isKept = false } = {}) {
    return this.#inOrder(() => this.#show(sessionId, isKept))
  }

  /** A page shows this session now, so the one that it has left can go. */
  async shown(sessionId: string) {
    await this.#inOrder(async () => {
      const conversation = await conversationOf(this.#host, sessionId)
      if (conversation.current !== sessionId && this.#hasOneRow(conversation) && !this.#isArchived(sessionId))
        await this.#show(sessionId)
    })
    await this.tidy()
  }

  /** DSH would drop a prompt to an archived attempt, which a page that is behind or a script can still send. */
  async admit(sessionId: string) {
    if (this.#archiving !== sessionId && !this.#isArchived(sessionId)) return
    await this.#inOrder(async () => {
      const conversation = await conversationOf(this.#host, sessionId)
      if (!conversation.isArchived && this.#hasOneRow(conversation) && this.#isArchived(sessionId))
        await this.#show(sessionId)
    })
  }

  /** Archives what is due. Gives DSH's refusals, each by the attempt that it is about. */
  tidy() {
    return this.#inOrder(async () => {
      const untidy = this.#untidy
      this.#untidy = new Set()
      const refusals = new Map<string, HostRefusal>()
      if (untidy !== 'all' && untidy.size === 0) return refusals
      for (const conversation of await allConversations(this.#host)) {
        const { current, attempts, withdrawn } = conversation
        const isDue = untidy === 'all' || attempts.some((id) => untidy.has(id))
        if (!isDue || !this.#hasOneRow(conversation)) continue
        for (const other of [...attempts, ...withdrawn]) {
          if (other === current || this.#isArchived(other) || conversation.isArchived) continue
          await tryOrWarnAsync('archiving an attempt', async () => {
            const refusal = await unlessRefused(this.#archive(other, current))
            if (!refusal) return
            refusals.set(other, refusal)
            this.tidyLater(current)
          })
        }
      }
      return refusals
    })
  }

  /** Each call starts the wait anew. */
  tidyLater(sessionId: string) {
    if (this.#untidy !== 'all') this.#untidy.add(sessionId)
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => void tryOrWarnAsync('archiving attempts', () => this.tidy()), TIDY_AFTER_MS).unref()
  }

  /** Gives every attempt of a listed conversation a row, until the user next moves between them. Counts those. */
  bringAllBack() {
    return this.#inOrder(async () => {
      const { dsh, lineage } = this.#host
      const listed = (await allConversations(this.#host)).filter(({ isArchived }) => !isArchived)
      const attempts = listed.flatMap((conversation) => conversation.attempts)
      const archived = attempts.filter((id) => this.#isArchived(id))
      for (const id of attempts) if (lineage.marks.get(id)?.shownAt) await lineage.mark(id, { shownAt: undefined })
      for (const id of archived) await dsh.archive()?.remove(id)
      return archived.length
    })
  }

  async #show(sessionId: string, isKept = false) {
    const { dsh, lineage } = this.#host
    const { current, attempts, withdrawn } = await conversationOf(this.#host, sessionId)
    const listed = [...attempts, ...withdrawn].filter((id) => id !== sessionId && !this.#isArchived(id))
    await dsh.archive()?.remove(sessionId)
    if (attempts.length + withdrawn.length === 1 && current === sessionId) return
    const [branch, time] = [lineage.branches.get(sessionId), lineage.now()]
    if (branch?.withdrawn) await lineage.add({ ...branch, withdrawn: false })
    await lineage.mark(sessionId, { shownAt: time, ...(isKept && { keptAt: time }) })
    this.tidyLater(sessionId)
    for (const other of listed) await handOver(dsh, other, sessionId)
    // Either may be one that DSH cannot load.
    await unlessRefused(catchUpWith(dsh, current, sessionId))
  }

  async #archive(sessionId: string, current: string) {
    const { dsh } = this.#host
    await handOver(dsh, sessionId, current)
    const live = dsh.live(sessionId)
    // The oldest DSH would archive a session that is at work.
    if (live && (live.jobs().length > 0 || (!live.isIdle() && isInTurn(live.events())))) throw stillAtWork(live.jobs())
    this.#archiving = sessionId
    await dsh
      .archive()
      ?.add(sessionId)
      .finally(() => (this.#archiving = undefined))
  }

  #hasOneRow({ attempts }: Conversation) {
    return attempts.some((id) => this.#host.lineage.marks.get(id)?.shownAt)
  }

  #isArchived(sessionId: string) {
    return this.#host.dsh.archive()?.ids().includes(sessionId) ?? false
  }

  #inOrder<Result>(job: () => Promise<Result>) {
    const done = this.#queue.then(job)
    this.#queue = done.catch(() => undefined)
    return done
  }
}
