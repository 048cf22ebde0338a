// Undoing an entry of the history is another rollback, with a preview and a rescue copy of its own.
import type { HostAdapter } from '../adapter.ts'
import { goOnIn } from '../attempts/choose.ts'
import { conversationOf } from '../attempts/conversations.ts'
import { descendsFrom } from '../attempts/groups.ts'
import { handOver, stoppedBySwitch } from '../attempts/hand-over.ts'
import { changeOf } from '../edits/history.ts'
import { revertEdit } from '../edits/revert.ts'
import { detailsOf, findUndoable } from '../history/entries.ts'
import type { Host } from '../host.ts'
import { busy, noArchive } from '../protocol/refusals.ts'
import type { Excerpt, HistoryItem } from '../protocol/rollback.ts'
import { capped, onlyIn, saidIn } from '../turns/excerpts.ts'
import { changedFiles, checkpointsOf, exchangesOf, idsOf, turnsIn } from '../turns/exchanges.ts'
import { tryOrWarnAsync } from '../warn.ts'
import { restoredWork } from './attempt-files.ts'
import type { Operation } from './operations.ts'

const saidBy = async (dsh: HostAdapter, sessionId?: string) =>
  sessionId ? saidIn((await dsh.read(sessionId)).events) : new Map<string, Excerpt>()

type Chat = NonNullable<Operation['chat']>

async function chatBack(
  host: Host,
  { from: to, to: from }: NonNullable<HistoryItem['chat']>,
  original?: string,
): Promise<Chat> {
  const { dsh, lineage } = host
  // The session to leave may have been deleted.
  const saidHere = () => saidBy(dsh, from).catch(() => saidBy(dsh))
  const [here, there] = await Promise.all([saidHere(), saidBy(dsh, to)])

  /** Takes the rollback's branch out of the pager, if it holds nothing that the original lacks. */
  async function withdraw(id: string) {
    const branch = lineage.branches.get(id)
    if (branch?.kind !== 'undo' || branch.parentId !== to || dsh.live(id)?.isIdle() === false) return
    if (dsh.archive() && onlyIn(await saidHere(), there).total === 0) await lineage.add({ ...branch, withdrawn: true })
  }

  async function run() {
    if (to) {
      await goOnIn(host, to, from ? [from] : [])
      if (!from && original) await handOver(dsh, original, to)
      if (from) await tryOrWarnAsync('withdrawing a branch', () => withdraw(from))
    } else if (from) {
      // The original may be one that DSH cannot open. The repair is put away, and the history can bring it back.
      const [archive, branch] = [dsh.archive(), lineage.branches.get(from)]
      if (!archive) throw noArchive()
      if (dsh.live(from)?.isIdle() === false) throw busy()
      if (branch) await host.sidebar.show(branch.parentId, { isKept: true })
      else if (original) await handOver(dsh, from, original)
      await archive.add(from)
      if (branch) await lineage.add({ ...branch, withdrawn: true })
    }
    return { open: to }
  }
  return {
    from,
    to,
    leaving: onlyIn(here, there),
    returning: onlyIn(there, here),
    stopping: from && to ? await stoppedBySwitch(dsh, from, to) : undefined,
    effect: to ? 'open' : 'archive',
    run,
  }
}

const editBack = (host: Host, entryId: string): Chat => ({
  leaving: capped([]),
  returning: capped([]),
  effect: 'edit',
  listsItself: true,
  run: async () => ({ open: (await revertEdit(host, entryId)).sessionId }),
})

/** What the session to leave has done to the workspace, and the one to go back to knows nothing of. */
async function laterWork(host: Host, left: string, shown: string, known: string[]) {
  const [log, other] = await Promise.all([host.dsh.read(left), host.dsh.read(shown)])
  const shared = new Set(exchangesOf(other.events).flatMap(({ messages }) => messages.map(({ id }) => id)))
  const own = exchangesOf(log.events).filter(
    ({ messages, usedTools }) => usedTools && !messages.some(({ id }) => shared.has(id)),
  )
  const restored = await restoredWork(host, log.header.cwd)
  const ids = idsOf((await checkpointsOf(host.checkpoints, log, own)).filter(changedFiles))
  return turnsIn(
    log,
    ids.filter((id) => !restored.get(id)?.isOut && !known.includes(id)),
  )
}

/** The conversation may since have gone on in a branch of the entry's session. That branch is then the one to leave. */
async function upToToday(host: Host, chat: HistoryItem['chat']) {
  if (!chat?.from || !chat.to) return chat
  const { current } = await conversationOf(host, chat.to)
  const hasGoneOn = current !== chat.from && descendsFrom(host.lineage.branches, current, chat.to)
  return hasGoneOn ? { ...chat, to: current } : chat
}

export async function revert(host: Host, entryId: string): Promise<Operation> {
  const { checkpoints } = host
  const find = () => findUndoable(host, entryId)
  const { entry, item } = await find()
  const { work, original } = detailsOf(entry) ?? {}
  const { sessionId, workspace, title, subject, pruned } = item
  const chat = await upToToday(host, item.chat)
  const later =
    chat?.from && chat.to
      ? await laterWork(host, chat.to, chat.from, work?.added ?? []).catch(() => undefined)
      : undefined
  const leaving = later?.messageIds.length ? later : undefined
  const hasFiles = entry.files.length > 0 || (pruned && work)
  const plan = hasFiles
    ? () => checkpoints.planUndoRestore(entryId, leaving)
    : leaving && (() => checkpoints.planUndo(leaving))
  const removed = [...(work?.added ?? []), ...(leaving?.messageIds ?? [])]
  // Files can come back even if their session is gone.
  const withoutChat = (error: unknown) => {
    if (!plan) throw error
    return undefined
  }
  return {
    sessionId,
    workspace,
    undoes: entryId,
    details: { kind: 'revert', title, subject, original, work: { removed, added: work?.removed ?? [] } },
    swapsAttempts: () => leaving !== undefined,
    plan,
    chat: changeOf(entry) ? editBack(host, entryId) : chat && (await chatBack(host, chat, original).catch(withoutChat)),
    check: find,
  }
}
