// DSH does not store an upgraded log unless each reply's stream replays to that reply.
import { type Entry, markChanged, type Reply } from '../format/events.ts'
import { replayed, streamOf } from '../format/stream.ts'
import { sameJson } from '../rows/json.ts'

function agrees(reply: Reply) {
  const parts = streamOf(reply)
  if (!parts.length) return true
  const { message, usage, interrupted } = reply.data
  const last = (type: string) => parts.findLast(({ record }) => record.chunk?.type === type)?.record.chunk
  const finish = last('finish')
  const isCutShort = finish?.reason?.kind === 'max-tokens'
  const blocks = replayed(parts).filter((block) =>
    interrupted ? block && 'text' in block && block.text.trim() : !isCutShort || block?.type !== 'tool-call',
  )
  return (
    sameJson(blocks, message.content) &&
    sameJson(last('usage')?.usage, usage) &&
    // With the calls that a token limit cut off, DSH also drops their part of the replay state.
    (isCutShort || sameJson(finish?.replayState, message.source.replayState))
  )
}

const isTouched = ({ state, gap }: Entry) => state === 'changed' || state === 'made' || gap !== undefined

/** Replaying is slow, so only steps that were mended or edited are checked. A reply needs no stream. */
export function releaseStrayStreams(segment: Entry[]) {
  if (!segment.some(isTouched)) return segment
  for (const entry of segment) {
    if (entry.kind !== 'assistant/message' || agrees(entry)) continue
    if (entry.data.stream) entry.data.stream = []
    else entry.sources = []
    markChanged(entry)
  }
  return segment
}
