// Undoing an entry of the history is another rollback, with a preview and a rescue copy of its own.
import type { HostAdapter } from '../adapter.ts'
import { changeOf } from '../edits/history.ts'
import { revertEdit } from '../edits/revert.ts'
import type { Host } from '../features.ts'
import { busy, noArchive } from '../protocol/refusals.ts'
import type { Excerpt, HistoryItem } from '../protocol/rollback.ts'
import { attemptAsync } from '../warn.ts'
import { capped, onlyIn, saidIn } from './excerpts.ts'
import { detailsOf, findUndoable } from './history.ts'
import type { Operation } from './operations.ts'

const saidBy = async (dsh: HostAdapter, sessionId?: string) =>
  sessionId ? saidIn((await dsh.read(sessionId)).events) : new Map<string, Excerpt>()

type Chat = NonNullable<Operation['chat']>

async function chatBack(
  { dsh, lineage }: Host,
  { from: to, to: from }: NonNullable<HistoryItem['chat']>,
): Promise<Chat> {
  // The session to leave may have been deleted.
  const saidHere = () => saidBy(dsh, from).catch(() => saidBy(dsh))
  const [here, there] = await Promise.all([saidHere(), saidBy(dsh, to)])

  /** Takes the rollback's branch out of the sidebar and the pager, if it holds nothing that the original lacks. */
  async function withdraw(id: string) {
    const [branch, archive] = [lineage.branches.get(id), dsh.archive()]
    if (!archive || branch?.kind !== 'undo' || branch.parentId !== to || dsh.live(id)?.isIdle() === false) return
    if (onlyIn(await saidHere(), there).total > 0) return
    await archive.add(id)
    await lineage.add({ ...branch, withdrawn: true })
  }

  async function run() {
    const archive = dsh.archive()
    if (to) {
      const branch = lineage.branches.get(to)
      if (branch?.withdrawn) await lineage.add({ ...branch, withdrawn: false })
      await archive?.remove(to)
      if (from) await attemptAsync('archiving a branch', () => withdraw(from))
    } else if (from) {
      // A repaired session has none to go back to. It is put away, and the history can bring it back.
      if (!archive) throw noArchive()
      if (dsh.live(from)?.isIdle() === false) throw busy()
      await archive.add(from)
    }
    return { open: to }
  }
  return {
    from,
    to,
    leaving: onlyIn(here, there),
    returning: onlyIn(there, here),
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

export async function revert(host: Host, entryId: string): Promise<Operation> {
  const { checkpoints } = host
  const find = () => findUndoable(host, entryId)
  const { entry, item } = await find()
  const work = detailsOf(entry)?.work
  const { sessionId, workspace, title, subject, chat, files, pruned } = item
  const plan = files.total > 0 || (pruned && work) ? () => checkpoints.planUndoRestore(entryId) : undefined
  // Files can come back even if their session is gone.
  const withoutChat = (error: unknown) => {
    if (!plan) throw error
    return undefined
  }
  return {
    sessionId,
    workspace,
    undoes: entryId,
    details: { kind: 'revert', title, subject, work: work && { removed: work.added, added: work.removed } },
    plan,
    chat: changeOf(entry) ? editBack(host, entryId) : chat && (await chatBack(host, chat).catch(withoutChat)),
    check: find,
  }
}
