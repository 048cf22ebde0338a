import { dataOf } from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import type { HistoryEntry } from '../checkpoints/types.ts'
import { detailsOf } from '../history/entries.ts'
import type { Host } from '../host.ts'
import { hostRefusalOf, must } from '../turns/refusals.ts'
import { tryOrWarnAsync } from '../warn.ts'

async function chatWasDone(dsh: HostAdapter, entry: HistoryEntry) {
  const proof = detailsOf(entry)?.proof
  const log = proof && (await dsh.read(proof.sessionId).catch(() => undefined))
  if (!log || !proof.messageId) return Boolean(log)
  return log.events.some((event) =>
    [dataOf(event, 'user/message'), ...(dataOf(event, 'agent/inbox/spliced')?.inserted ?? [])].some(
      (message) => message?.id === proof.messageId,
    ),
  )
}

/** Settles the restores that a killed process left half done. Run it inside `Watcher.alone`. */
export const recoverRestores = ({ dsh, checkpoints }: Host) =>
  tryOrWarnAsync('recovering a restore', async () => {
    const { restores } = await must(checkpoints.recover((entry) => chatWasDone(dsh, entry)))
    for (const restore of restores) if (!restore.ok) throw hostRefusalOf(restore)
  })
