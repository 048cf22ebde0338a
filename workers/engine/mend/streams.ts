// DSH does not store an upgraded log unless each reply's stream is well formed and replays to that reply.
import { type Entry, markChanged, type Reply } from '../format/events.ts'
import { isWellFormed, replaysTo } from '../format/replay.ts'
import { landmarksOf, streamOf } from '../format/stream.ts'
import type { Context } from './context.ts'

/** Replaying every delta is slow, and is needed only where a block has no end of its own. */
const agrees = (reply: Reply) => replaysTo(landmarksOf(reply), reply) || replaysTo(streamOf(reply), reply)

const isMended = ({ state, gap }: Entry) => state === 'changed' || gap !== undefined

/** A reply needs no stream. DSH loads the newest format whatever its streams hold, so there only our changes count. */
export function releaseStrayStreams(segment: Entry[], context: Context) {
  const { isNewest } = context.dialect
  const wasMended = segment.some(isMended)
  if (isNewest && !wasMended && !segment.some(({ state }) => state === 'made')) return segment
  for (const entry of segment) {
    if (entry.kind !== 'assistant/message' && entry.kind !== 'assistant/attempt') continue
    const isMalformed = !isNewest && !isWellFormed(entry.data.stream ?? [])
    if (!isMalformed && (entry.kind === 'assistant/attempt' || agrees(entry))) continue
    if (!isNewest && !wasMended && entry.state !== 'made') context.report('stray-stream', entry)
    if (entry.data.stream) entry.data.stream = []
    else entry.sources = []
    markChanged(entry)
  }
  return segment
}
