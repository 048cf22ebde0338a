// The one table of the places where an event names another by its seq.
import { isCount, isList, isObject } from '../json.ts'
import { type Entry, isReplacement, markRenumbered, type Range } from './events.ts'

/** `isStart` marks the start of a range. */
export type SeqMapping = (seq: number, isStart?: boolean) => number | undefined

/** Maps every reference of `entry`. One that maps to nothing leaves its list; in any other place it becomes -1. */
export function mapReferences(entry: Entry, map: SeqMapping, version: number) {
  const one = (seq: number, isStart?: boolean) => {
    const mapped = map(seq, isStart) ?? -1
    if (mapped !== seq) markRenumbered(entry)
    return mapped
  }
  const many = (seqs: number[]) => seqs.map((seq) => one(seq)).filter((seq) => seq >= 0)
  const range = ({ start, end }: Range) => ({ start: one(start, true), end: one(end) })

  if (entry.cites) entry.cites = many(entry.cites)
  if (isReplacement(entry)) entry.op = range(entry.op)
  switch (entry.kind) {
    case 'compaction/summary':
    case 'compaction/prune':
      entry.data.shadowedRange = range(entry.data.shadowedRange)
      entry.data.shadowedSeqs = many(entry.data.shadowedSeqs)
      break
    case 'session/title':
    case 'session/title-llm-request':
      entry.data.messageSeqs = many(entry.data.messageSeqs)
      break
    case 'command/done':
      if (entry.data.sourceEventSeq !== undefined) entry.data.sourceEventSeq = one(entry.data.sourceEventSeq)
      break
    case 'developer/message':
      if (entry.data.headerSeq !== undefined) entry.data.headerSeq = one(entry.data.headerSeq)
      break
    case 'session-log-deepseek/delivery-accepted':
      // A marker of an older version counts that version's events.
      if (isOwnMarker(entry.data, version)) entry.data.throughSeq = one(entry.data.throughSeq ?? -1)
      break
    case 'other': {
      for (const target of offloadTargets(entry)) if (isCount(target.seq)) target.seq = one(target.seq)
      const translation = translationOf(entry)
      if (translation) translation.requestSeq = one(translation.requestSeq)
      break
    }
    default:
  }
}

export const isOwnMarker = (marker: { sessionFormatVersion?: number }, version: number) =>
  (marker.sessionFormatVersion ?? 0) === version

/** DSH's translator fails for the whole session if one of its results names no request. */
export function translationOf({ type, data }: { type: string; data: unknown }) {
  const isResult = type === 'plugin:translator/result' && isObject(data) && isCount(data.requestSeq)
  return isResult ? (data as { requestSeq: number }) : undefined
}

/** The messages whose images an `image/offload` event takes out of the context. */
export function offloadTargets(entry: Entry) {
  const targets = entry.kind === 'other' && entry.type === 'image/offload' ? entry.data.targets : undefined
  return isList(targets) ? targets.filter(isObject) : []
}

/** Expands `[3, [5, 9]]`. Undefined if it is malformed or would name more than `atMost` events. */
export function expandSeqs(stored: unknown, atMost: number): number[] | undefined {
  if (!isList(stored)) return undefined
  if (stored.every(isCount)) return stored
  const seqs: number[] = []
  for (const member of stored) {
    const [first, last] = isList(member) && member.length === 2 ? member : [member, member]
    if (!isCount(first) || !isCount(last) || last < first || seqs.length + last - first >= atMost) return undefined
    for (let seq = first; seq <= last; seq++) seqs.push(seq)
  }
  return seqs
}
