// Whose work the workspace holds. Paging through attempts moves the chat alone, so the open session does not tell.
import type { SessionLog } from '../adapter.ts'
import { familyOf, variantsAt } from '../attempts/groups.ts'
import { detailsOf } from '../history/entries.ts'
import type { Host } from '../host.ts'
import { changedFiles, type Checkpointed, checkpointsOf, idsOf, exchangesOf } from '../turns/exchanges.ts'
import { must } from '../turns/refusals.ts'

export const checkpointsFrom = ({ checkpoints: store }: Host, log: SessionLog, turn: number) =>
  checkpointsOf(
    store,
    log,
    exchangesOf(log.events).filter((exchange) => exchange.turn >= turn),
  )

/** An attempt's log, and its checkpoints from `turn` on. */
export async function attemptAt(host: Host, sessionId: string, turn: number) {
  const log = await host.dsh.read(sessionId)
  return { log, checkpoints: await checkpointsFrom(host, log, turn) }
}

/**
 * By prompt, the last restore that took its changes out or brought them back. `madeWay` says that they went for another
 * attempt's sake, which in a rollback of the files alone they do not.
 */
export async function restoredWork({ checkpoints }: Host, workspace: string | undefined) {
  const restored = new Map<string, { isOut: boolean; madeWay?: boolean; time: number }>()
  for (const entry of (await must(checkpoints.history({ workspace }))).entries.reverse()) {
    const { work, chat, kind } = (entry.state === 'done' && detailsOf(entry)) || {}
    const [time, madeWay] = [entry.time, kind === 'switch' || chat !== undefined]
    for (const id of work?.removed ?? []) restored.set(id, { isOut: true, madeWay, time })
    for (const id of work?.added ?? []) restored.set(id, { isOut: false, time })
  }
  return restored
}

export const oldestFirst = (checkpoints: Checkpointed[]) =>
  [...new Map(checkpoints.map((each) => [each.messageId, each])).values()].sort((a, b) => a.time - b.time)

/** The turns from `first` on at which other sessions took another way than this one, each with those sessions. */
export function partingsOf({ lineage: { branches } }: Host, sessionId: string, first = 0) {
  const family = familyOf(branches, sessionId)
  const turns = new Set(family.flatMap((member) => branches.get(member)?.turn ?? []).filter((turn) => turn >= first))
  return [...turns]
    .map((turn) => {
      const variants = [...variantsAt(branches, family, sessionId, turn).values()]
      return { turn, rivals: variants.filter((members) => !members.includes(sessionId)).flat() }
    })
    .filter(({ rivals }) => rivals.length > 0)
}

/**
 * What has to leave the workspace, and what has to come in, for it to hold this session's attempts from the turn `first`
 * on. With a time as `after`, what was already so at that time is left out.
 */
export async function workToSwitch(host: Host, log: SessionLog, { first = 0, after = 0 }) {
  const partings = partingsOf(host, log.header.id, first)
  const restored = partings.length > 0 ? await restoredWork(host, log.header.cwd) : undefined
  /** When the prompt's work last came into the workspace, or left it. */
  const movedAt = ({ messageId, time }: Checkpointed) => restored?.get(messageId)?.time ?? time
  const isRecent = (each: Checkpointed) => movedAt(each) > after
  const [extra, missing]: [Checkpointed[], Checkpointed[]] = [[], []]
  let changed = false
  for (const { turn, rivals } of partings) {
    const own = await checkpointsFrom(host, log, turn)
    const ownIds = new Set(idsOf(own))
    const others: Checkpointed[] = []
    for (const rival of rivals) {
      // The log of an attempt may have been deleted.
      const attempt = await attemptAt(host, rival, turn).catch(() => undefined)
      others.push(...(attempt?.checkpoints ?? []).filter(({ messageId }) => !ownIds.has(messageId)))
    }
    const displaced = own.filter(({ messageId }) => restored?.get(messageId)?.madeWay)
    // An attempt that is in place was built on whatever came before it.
    const since = displaced.length > 0 ? 0 : (own[0]?.time ?? 0)
    extra.push(
      ...others.filter((each) => changedFiles(each) && !restored?.get(each.messageId)?.isOut && movedAt(each) > since),
    )
    missing.push(...displaced)
    changed ||= [...own, ...others].some(changedFiles)
  }
  return {
    extra: oldestFirst(extra.filter(isRecent)),
    missing: oldestFirst(missing.filter(isRecent)),
    changed,
    held: extra.length === 0 && !missing.some(changedFiles),
  }
}
