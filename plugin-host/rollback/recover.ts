import { dataOf } from '../../workers/engine/branch/turns.ts'
import type { HostAdapter } from '../adapter.ts'
import type { HistoryEntry } from '../checkpoints/types.ts'
import type { Host } from '../features.ts'
import { attemptAsync } from '../warn.ts'
import { detailsOf } from './history.ts'
import { hostRefusalOf, must } from './refusals.ts'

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
  attemptAsync('recovering a restore', async () => {
    const { restores } = await must(checkpoints.recover((entry) => chatWasDone(dsh, entry)))
    for (const restore of restores) if (!restore.ok) throw hostRefusalOf(restore)
  })
