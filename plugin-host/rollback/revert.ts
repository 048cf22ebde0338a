// Undoing an entry of the history is another rollback, with a preview and a rescue copy of its own.
import type { HostAdapter } from '../adapter.ts'
import type { Host } from '../features.ts'
import { badRequest } from '../protocol/refusals.ts'
import type { Excerpt, HistoryItem } from '../protocol/rollback.ts'
import { attemptAsync } from '../warn.ts'
import { onlyIn, saidIn } from './excerpts.ts'
import { detailsOf, itemsOf } from './history.ts'
import type { Operation } from './operations.ts'
import { alreadyUndone, cannotArchive, must } from './refusals.ts'

const saidBy = async (dsh: HostAdapter, sessionId?: string) =>
  sessionId ? saidIn((await dsh.read(sessionId)).events) : new Map<string, Excerpt>()

async function chatBack(dsh: HostAdapter, { from: to, to: from }: NonNullable<HistoryItem['chat']>) {
  // The session to leave may have been deleted.
  const saidHere = () => saidBy(dsh, from).catch(() => saidBy(dsh))
  const [here, there] = await Promise.all([saidHere(), saidBy(dsh, to)])
  async function run() {
    const archive = dsh.archive()
    if (!to && !archive) throw cannotArchive()
    if (to) await archive?.remove(to)
    // A repaired session is put away whole, and the history can bring it back.
    if (from && !to) await archive?.add(from)
    else if (from && dsh.live(from)?.isIdle() !== false && onlyIn(await saidHere(), there).total === 0)
      await attemptAsync('archiving an unused branch', () => archive?.add(from))
    return { open: to }
  }
  return { from, to, leaving: onlyIn(here, there), returning: onlyIn(there, here), run }
}

export async function revert({ dsh, checkpoints }: Host, entryId: string): Promise<Operation> {
  async function find() {
    const { entries } = await must(checkpoints.history())
    const entry = entries.find(({ id }) => id === entryId)
    const item = itemsOf(entries).find(({ id }) => id === entryId)
    if (!entry || !item) throw badRequest(`the history has no entry "${entryId}"`)
    if (item.state === 'undone') throw alreadyUndone()
    return { item, work: detailsOf(entry)?.work }
  }
  const { item, work } = await find()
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
    chat: chat && (await chatBack(dsh, chat).catch(withoutChat)),
    check: async () => void (await find()),
  }
}
