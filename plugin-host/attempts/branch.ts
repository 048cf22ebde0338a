// The one way in which a feature makes a branch.
import {
  EDITED_ID_PREFIX,
  isKnownVersion,
  modelOf,
  rewriteEvents,
  titleOf,
  titleToCarry,
  withMovedUsage,
  withoutEarlierTexts,
  withSoundPrices,
} from '../../workers/engine/host.ts'
import type { HostAdapter, LiveSession, LoggedEvent, SessionLog } from '../adapter.ts'
import type { Host } from '../host.ts'
import { subagentSession, unknownFormat } from '../protocol/refusals.ts'
import type { ModelChoice } from '../protocol/shapes.ts'
import { tryOrWarnAsync } from '../warn.ts'
import {
  editedOut,
  handOver,
  leftRunning,
  remindersOfOtherAttempts,
  resumeInBranch,
  withDeletedRemindersNote,
  withLeftBehindNote,
} from './hand-over.ts'
import { withRevertNotes } from './revert-notes.ts'
import type { Branch } from './lineage.ts'
import { partingTurn } from './outline.ts'
import { ensureTurn } from './sidebar.ts'

export interface BranchRequest extends Pick<Branch, 'kind' | 'turn'> {
  source: SessionLog
  /** From `seedBefore` or `rewriteEvents`, which both give a valid log. */
  seed: readonly LoggedEvent[]
  /** The seq from which the source's events are dropped, if any are. */
  cut?: number
  /** For a caller that must know the id beforehand. */
  sessionId?: string
  /** By default, the one that the source would use next. */
  model?: ModelChoice
  /** By default, the source's. `null` leaves it to the seed, or to DSH. */
  title?: string | null
  /** Starts its first turn as soon as the branch exists, ahead of the waits for the disk. */
  begin?: (branch: LiveSession) => unknown
}

export const newSessionId = () => `session-${crypto.randomUUID()}`
export const editedSessionId = () => EDITED_ID_PREFIX + crypto.randomUUID()

export function checkWritable(dsh: HostAdapter, { header }: SessionLog) {
  if (header.version !== dsh.formatVersion || !isKnownVersion(header.version)) throw unknownFormat(header.version)
  if (header.origin === 'subagent') throw subagentSession()
}

export const nextModelOf = async (dsh: HostAdapter, { header, events }: SessionLog) =>
  (await dsh.chosenModel(header.id)) ?? modelOf(events)

/** An edit that a seed carries along may have dropped an image which DSH had offloaded. */
const withSoundOffloads = ({ header }: SessionLog, seed: readonly LoggedEvent[]) =>
  seed.some(({ type }) => type === 'image/offload')
    ? (rewriteEvents(header, seed).events as unknown as LoggedEvent[])
    : seed

/** Makes a session beside the source, records it as an attempt at `turn`, and moves the conversation there. */
export async function createBranch(host: Host, request: BranchRequest) {
  const { dsh, sidebar } = host
  const { source, kind, turn, cut = source.events.length } = request
  const { sessionId = kind === 'edit' ? editedSessionId() : newSessionId() } = request
  const { id: parentId, cwd, agentPreset } = source.header
  checkWritable(dsh, source)
  const kept = withSoundOffloads(source, withoutEarlierTexts(source, request.seed))
  const dropped = source.events.slice(cut)
  const counted = withMovedUsage(source.events, withSoundPrices(withRevertNotes(dropped, kept)))
  const seed = withDeletedRemindersNote(dsh, dropped, await withLeftBehindNote(dsh, parentId, counted))
  const { title = titleToCarry(source.events), model = await nextModelOf(dsh, source) } = request
  const own = await (kind === 'edit'
    ? editedOut(dsh, parentId, source.events, seed)
    : leftRunning(dsh, parentId, dropped, seed))
  const foreign = await remindersOfOtherAttempts(host, source)
  const stopped = [...own, ...foreign.keys()]

  async function begin(branch: LiveSession) {
    if (title && title !== titleOf(seed)?.text) branch.rename(title)
    // The branch is whole without its record, and shows in the sidebar.
    const recorded = tryOrWarnAsync('recording an attempt', () =>
      sidebar.add({ sessionId, parentId, turn: partingTurn(source.events, turn), kind }),
    )
    // First, so that a new attempt does not meet the old one's server or reminder.
    await dsh.activities()?.stop(parentId, stopped)
    await tryOrWarnAsync('moving the pin and reminders', async () => {
      // Each waits there, in case the user keeps that attempt after all.
      for (const [{ id }, maker] of foreign) await dsh.activities()?.moveReminder?.(id, maker)
      await handOver(dsh, parentId, sessionId)
    })
    await Promise.all([recorded, (request.begin ?? ensureTurn)(branch)])
    // Last, because one that is due fires at once.
    await tryOrWarnAsync('starting reminders again', () => resumeInBranch(dsh, source, seed, sessionId))
  }
  const branch = await dsh.create({ id: sessionId, seed, cwd, parentSession: parentId, agentPreset, model }, begin)
  sidebar.tidyLater(sessionId)
  return { ...branch, stopped }
}
