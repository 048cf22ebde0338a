// The one way in which a feature makes a branch.
import { modelOf, titleOf } from '../../workers/engine/branch/cut.ts'
import { withSoundPrices } from '../../workers/engine/branch/prices.ts'
import { isKnownVersion } from '../../workers/engine/format/versions.ts'
import { rewriteEvents } from '../../workers/engine/rewrite/rewrite-events.ts'
import type { HostAdapter, LiveSession, LoggedEvent, SessionLog } from '../adapter.ts'
import type { Host } from '../features.ts'
import { subagentSession, unknownFormat } from '../protocol/refusals.ts'
import type { ModelChoice } from '../protocol/shapes.ts'
import { attemptAsync } from '../warn.ts'
import type { Branch } from './lineage.ts'

export interface BranchRequest extends Pick<Branch, 'kind' | 'turn'> {
  source: SessionLog
  /** From `seedBefore` or `rewriteEvents`, which both give a valid log. */
  seed: readonly LoggedEvent[]
  /** For a caller that must know the id beforehand. */
  sessionId?: string
  /** By default, the one that the source would use next. */
  model?: ModelChoice
  /** By default, the source's. `null` leaves it to the seed, or to DSH. */
  title?: string | null
  /** Runs as soon as the branch exists, ahead of the waits for the disk. */
  begin?: (branch: LiveSession) => unknown
}

export const newSessionId = () => `session-${crypto.randomUUID()}`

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

/** Makes a session beside the source, which stays as it is, and records it as an attempt at `turn`. */
export async function createBranch({ dsh, lineage }: Host, request: BranchRequest) {
  const { source, kind, turn, sessionId = newSessionId() } = request
  const { id: parentId, cwd, agentPreset } = source.header
  checkWritable(dsh, source)
  const seed = withSoundPrices(withSoundOffloads(source, request.seed))
  const { title = titleOf(source.events)?.text, model = await nextModelOf(dsh, source) } = request

  // The branch is whole without its record, and shows in the sidebar.
  const record = () =>
    attemptAsync('recording an attempt', () => lineage.add({ sessionId, parentId, turn, kind, createdAt: Date.now() }))
  return dsh.create({ id: sessionId, seed, cwd, parentSession: parentId, agentPreset, model }, (branch) => {
    if (title && title !== titleOf(seed)?.text) branch.rename(title)
    return Promise.all([record(), request.begin?.(branch)])
  })
}
