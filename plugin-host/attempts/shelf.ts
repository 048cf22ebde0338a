// Keeps attempts out of the sidebar. DSH cannot show an archived session, so the pager brings one back for the visit.
import { turnsOf } from '../../workers/engine/branch/turns.ts'
import type { SessionLog } from '../adapter.ts'
import type { Host } from '../features.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { noArchive } from '../protocol/refusals.ts'
import { familyOf, variantsAt } from './groups.ts'

const otherRunning = () =>
  new HostRefusal(
    'attempt-running',
    'Another attempt is still running. Wait for it, or stop it.',
    '另一个尝试仍在运行。请等待完成，或先停止。',
  )

/** Loading a session adds events too, but no messages. */
const lastMessageOf = ({ events }: SessionLog) => events.findLast(({ surfaceOp }) => surfaceOp)?.seq ?? -1

export class Shelf {
  readonly #host: Host
  /** Sessions that are out of the archive for a visit, each with its last message at that time. */
  readonly #visited = new Map<string, number>()

  constructor(host: Host) {
    this.#host = host
  }

  async visit(sessionId: string) {
    const { dsh } = this.#host
    const archive = dsh.archive()
    if (!archive?.ids().includes(sessionId)) return
    this.#visited.set(sessionId, lastMessageOf(await dsh.read(sessionId)))
    await archive.remove(sessionId)
  }

  /** Archives `from` if it was only visited, or holds nothing that its retry `to` lacks. */
  async leave(from: string, to: string) {
    const { dsh } = this.#host
    const archive = dsh.archive()
    if (!archive || from === to || archive.ids().includes(to)) return
    const log = await dsh.read(from)
    const wasOnlyVisited = this.#visited.get(from) === lastMessageOf(log)
    this.#visited.delete(from)
    if (!wasOnlyVisited && !this.#isSuperseded(log, to)) return
    // Only a loaded session tells whether prompts are queued in it.
    if ((await dsh.wake(from)).isIdle()) await archive.add(from)
  }

  /** Archives every session that took another way at `turn`. */
  async keep(sessionId: string, turn: number) {
    const { dsh, lineage } = this.#host
    const archive = dsh.archive()
    if (!archive) throw noArchive()
    const variants = variantsAt(lineage.branches, familyOf(lineage.branches, sessionId), sessionId, turn)
    const others = [...variants.values()].filter((members) => !members.includes(sessionId)).flat()
    if (others.some((other) => dsh.live(other)?.isIdle() === false)) throw otherRunning()
    this.#visited.delete(sessionId)
    await archive.remove(sessionId)
    for (const other of others) await archive.add(other)
  }

  #isSuperseded(log: SessionLog, successor: string) {
    const branch = this.#host.lineage.branches.get(successor)
    if (branch?.kind !== 'retry' || branch.parentId !== log.header.id || this.#visited.has(successor)) return false
    const last = turnsOf(log.events).at(-1)
    return last?.turn === branch.turn && !last.hasContent && lastMessageOf(log) < (last.end ?? -1)
  }
}
