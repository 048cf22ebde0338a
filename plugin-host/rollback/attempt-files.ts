// Whose work the workspace holds. Paging through attempts moves the chat alone, so the open session does not tell.
import { familyOf, variantsAt } from '../attempts/groups.ts'
import type { Host } from '../features.ts'
import { detailsOf } from './history.ts'
import { must } from './refusals.ts'
import { changedFiles, type Checkpointed, checkpointsOf, stretchesOf } from './stretches.ts'

/** An attempt's log, and its checkpoints from `turn` on. */
export async function attemptAt({ dsh, checkpoints: store }: Host, sessionId: string, turn: number) {
  const log = await dsh.read(sessionId)
  const stretches = stretchesOf(log.events).filter((stretch) => stretch.turn >= turn)
  return { log, checkpoints: await checkpointsOf(store, log, stretches) }
}

/** The prompts whose changes a restore took out, and none has brought back. */
export async function removedWork({ checkpoints }: Host, workspace: string | undefined) {
  const removed = new Set<string>()
  for (const entry of (await must(checkpoints.history({ workspace }))).entries.reverse()) {
    const work = entry.state === 'done' ? detailsOf(entry)?.work : undefined
    for (const id of work?.removed ?? []) removed.add(id)
    for (const id of work?.added ?? []) removed.delete(id)
  }
  return removed
}

/** What has to leave the workspace, and what has to come in, for it to hold this session's attempt at `turn`. */
export async function workToSwitch(host: Host, sessionId: string, turn: number) {
  const { branches } = host.lineage
  const rivals = [...variantsAt(branches, familyOf(branches, sessionId), sessionId, turn).values()].flat()
  const own = await attemptAt(host, sessionId, turn)
  const removed = await removedWork(host, own.log.header.cwd)

  const others = new Map<string, Checkpointed>()
  for (const rival of rivals.filter((id) => id !== sessionId)) {
    // The log of an attempt may have been deleted.
    const attempt = await attemptAt(host, rival, turn).catch(() => undefined)
    for (const checkpoint of attempt?.checkpoints ?? []) others.set(checkpoint.messageId, checkpoint)
  }
  for (const { messageId } of own.checkpoints) others.delete(messageId)

  const missing = own.checkpoints.filter((each) => removed.has(each.messageId))
  // An attempt that is in place was built on whatever came before it.
  const since = missing.length > 0 ? 0 : (own.checkpoints[0]?.time ?? 0)
  const extra = [...others.values()]
    .filter((each) => changedFiles(each) && !removed.has(each.messageId) && each.time > since)
    .sort((a, b) => a.time - b.time)
  return {
    log: own.log,
    extra,
    missing,
    changed: [...own.checkpoints, ...others.values()].some(changedFiles),
    held: extra.length === 0 && !missing.some(changedFiles),
  }
}
