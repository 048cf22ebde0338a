// Each draft is a turn, and a turn cannot be taken back. So if DSH fails or dies in mid-batch, a branch with the whole
// batch takes the session's place.
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as v from 'valibot'
import {
  dialectOf,
  draftEvents,
  draftProblem,
  type DraftTurn,
  DraftTurnSchema,
  editEvents,
  type LoggedTurn,
  modelOf,
  previewOf,
  refuseOn,
  seedBefore,
  turnsOf,
} from '../../workers/engine/host.ts'
import type { LiveSession, LoggedEvent, PlannedEvent, SessionLog } from '../adapter.ts'
import { createBranch, editedSessionId } from '../attempts/branch.ts'
import type { Host } from '../host.ts'
import type { Applied } from '../protocol/edits.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { count, id } from '../protocol/shapes.ts'
import { reasonOf } from '../reason.ts'
import { tryOrWarnAsync, warn } from '../warn.ts'
import { record } from './history.ts'
import { pendingFolderOf, pendingInjections } from './pending.ts'
import { idleSession } from './write.ts'

const injectionRecord = v.object({
  version: v.literal(1),
  sessionId: id,
  /** The session's last turn before the batch. */
  afterTurn: count,
  drafts: v.array(DraftTurnSchema),
  /** Of the branch, should one be needed. */
  branchId: id,
})
type Injection = v.InferOutput<typeof injectionRecord>

const brokenOff = (why: string) =>
  new HostRefusal(
    'broken-off',
    `DSH failed among the drafts, and no branch could take the session's place: ${why} Restart DSH to get a branch with all of them.`,
    `DSH 在注入草稿的过程中出错，也未能用分支替代此会话：${why} 重启 DSH 后会得到包含全部草稿的分支。`,
  )

const planOf =
  (session: LiveSession, draft: DraftTurn) =>
  ({ turn, seq }: { turn: number; seq: number }) => {
    const dialect = dialectOf(session.header.version)
    const place = { turn, route: modelOf(session.events()), isFirst: session.surface().length === 0 }
    return draftEvents(draft, place, dialect).map(({ type, data, callAt }): PlannedEvent => {
      if (callAt !== undefined) return { type, data, surfaceOp: 'append', sourceEventSeqs: [seq + callAt] }
      const citesNoChunks = type === 'assistant/message' && dialect.hasChunkEvents && { sourceEventSeqs: [] }
      return type.endsWith('/message') ? { type, data, surfaceOp: 'append', ...citesNoChunks } : { type, data }
    })
  }

/** The turns that the batch has begun to fill, and whether they hold all of it. */
function progressOf({ header, events }: SessionLog, { afterTurn, drafts }: Injection) {
  const later = turnsOf(events).filter(({ turn }) => turn > afterTurn)
  const filled = later.filter(({ isCarrier, steps }) => isCarrier && steps > 0).slice(0, drafts.length)
  const stepsIn = (list: readonly { type: string }[]) => list.filter(({ type }) => type === 'step/end').length
  function holds(draft: DraftTurn, turn?: LoggedTurn) {
    const planned = draftEvents(draft, { turn: 1, isFirst: false }, dialectOf(header.version))
    return turn?.reason === 'completed' && stepsIn(events.slice(turn.start, turn.end)) === stepsIn(planned)
  }
  return {
    filled,
    isWhole: drafts.every((draft, at) => holds(draft, filled[at])),
    wentOn: later.some(({ isCarrier }) => !isCarrier),
  }
}

async function branchWithAll(host: Host, source: SessionLog, { drafts, branchId }: Injection, first: LoggedTurn) {
  const before = seedBefore(source.events, first)
  const { events } = await editEvents(source.header, before, { edits: [], scrubs: [], drafts })
  const seed = events as unknown as LoggedEvent[]
  const branch = await createBranch(host, { kind: 'edit', turn: first.turn, source, seed, sessionId: branchId })
  return listInHistory(host, branch, drafts, turnsOf(seed).slice(-drafts.length))
}

async function listInHistory(host: Host, session: LiveSession, [draft]: DraftTurn[], turns: LoggedTurn[]) {
  const subject = previewOf(draft?.prompt || (draft?.reply ?? ''))
  const change = { injectedTurns: turns.map(({ turn }) => turn) }
  return { sessionId: session.id, entryId: await record(host, session, { variant: 'inject', subject, change }) }
}

/** Returns the branch, if the session has part of the batch and so needs one. */
async function replaceIfPartial(host: Host, source: SessionLog, injection: Injection): Promise<Applied | undefined> {
  const { dsh } = host
  const { sessionId, branchId } = injection
  const { filled, isWhole, wentOn } = progressOf(source, injection)
  if (!filled[0] || isWhole) return undefined
  const isMade = await dsh.read(branchId).catch(() => false)
  const branch = isMade ? { sessionId: branchId } : await branchWithAll(host, source, injection, filled[0])
  await (wentOn ? host.sidebar.show(sessionId, { isKept: true }) : dsh.archive()?.add(sessionId))
  return branch
}

export async function inject(host: Host, sessionId: string, drafts: DraftTurn[]): Promise<Applied> {
  for (const draft of drafts) refuseOn(draftProblem(draft))
  const session = await idleSession(host, sessionId)
  const afterTurn = turnsOf(session.events()).at(-1)?.turn ?? 0
  const injection: Injection = { version: 1, sessionId, afterTurn, drafts, branchId: editedSessionId() }
  const file = join(pendingFolderOf(host.dsh), `${injection.branchId}.json`)
  await mkdir(pendingFolderOf(host.dsh), { recursive: true })
  await writeFile(`${file}.tmp`, JSON.stringify(injection), { mode: 0o600, flush: true })
  await rename(`${file}.tmp`, file)

  const written = () => ({ header: session.header, events: session.events() })
  try {
    await session.appendInCarrierTurn(...drafts.map((draft) => planOf(session, draft)))
  } catch (error) {
    const branch = await replaceIfPartial(host, written(), injection).catch((why: unknown) => {
      throw brokenOff(reasonOf(why))
    })
    // If only the disk failed, the next start sees how much of the batch reached it.
    if (branch || !progressOf(written(), injection).isWhole) await rm(file, { force: true })
    if (!branch) throw error
    warn('injecting drafts in place', error)
    return branch
  }
  await rm(file, { force: true })
  return listInHistory(host, session, drafts, progressOf(written(), injection).filled)
}

export async function recoverInjections(host: Host) {
  for (const file of pendingInjections(host.dsh))
    await tryOrWarnAsync(`recovering the drafts in ${file}`, async () => {
      const injection = v.parse(injectionRecord, JSON.parse(await readFile(file, 'utf8')))
      await host.dsh.whenStarted()
      // A session that is gone, or never reached the disk, shows no part of the batch.
      const source = await host.dsh.read(injection.sessionId).catch(() => undefined)
      if (source) await replaceIfPartial(host, source, injection)
      await rm(file, { force: true })
    })
}
