// Compares two copies of a session by the ids of their messages, which no format upgrade changes.
import { mayHaveLost } from '../api/findings.ts'
import type { Header, Hints } from '../api/types.ts'
import { type Entry, isReplacement, messageOf } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import { readLog } from '../pass/read-log.ts'
import { History } from '../share/history.ts'

export interface Outline {
  header: Header
  events: number
  history: History
  /** The messages that the file really holds, without what the mender made up and without replacements. */
  messages: Map<string, { seq: number; turn: number }>
  /** The ids of those replacements. */
  replacements: Set<string>
  /** An undo or an edit hid messages that are lost, so there is no telling which must stay hidden. */
  hidesLostMessages: boolean
  /** False for a sound file, which can only have lost its end. */
  mayLackEarlier: boolean
  /** The stored seqs at which each turn starts and ends, and the time of its end. */
  spans: { start: number; end: number; time: number }[]
  /** For a fork, the stored seq of the first surviving event of its own. */
  firstOwn?: number
  /** DSH logs a header with a fork's first request. A reply of its own without one shows that earlier ones are lost. */
  lacksFirstRequest?: boolean
}

/** DSH writes a few events of a fork's own, such as its marker and its title, in one frame with the inherited ones. */
const EVENTS_WITH_SEED = 8

export const isConversation = ({ kind }: Entry) =>
  kind === 'user/message' || kind === 'assistant/message' || kind === 'tool/result'

export async function outlineOf(file: Blob, hints: Hints = {}): Promise<Outline> {
  function makeSink({ version, createdAt }: Header) {
    const dialect = dialectOf(version)
    const outline = {
      history: new History(dialect),
      messages: new Map() as Outline['messages'],
      replacements: new Set<string>(),
      hidesLostMessages: false,
      spans: [] as Outline['spans'],
      firstOwn: undefined as number | undefined,
      lacksFirstRequest: undefined as boolean | undefined,
    }
    let turn = 0
    function addEntry(entry: Entry) {
      outline.history.add(entry)
      const { origin, time } = entry
      const isOwn = origin >= 0 && time >= createdAt
      if (isOwn) outline.firstOwn ??= origin
      if (isOwn && entry.kind === 'request/header') outline.lacksFirstRequest ??= false
      if (isOwn && entry.kind === 'assistant/message') outline.lacksFirstRequest ??= true
      if (entry.kind === 'turn/start') turn = outline.spans.push({ start: origin, end: Infinity, time: Infinity })
      if (entry.kind === 'turn/end' && origin >= 0) Object.assign(outline.spans.at(-1) ?? {}, { end: origin, time })
      const message = isConversation(entry) ? messageOf(entry) : undefined
      if (!message) return
      const wasReplacement = typeof entry.row.value.surfaceOp === 'object'
      if (wasReplacement && entry.state === 'changed' && !dialect.isCheckpoint(message.source))
        outline.hidesLostMessages = true
      if (wasReplacement || isReplacement(entry)) outline.replacements.add(message.id)
      else if (entry.state !== 'made' || message.source.kind === 'user')
        outline.messages.set(message.id, { seq: entry.seq, turn })
    }
    return { outline, add: (segment: Entry[]) => segment.forEach(addEntry) }
  }
  const { header, events, sink, report } = await readLog(file, makeSink, { hints, skims: true })
  return { header, events, mayLackEarlier: mayHaveLost(report.counts), ...sink.outline }
}

/**
 * A fork goes on counting where it left its parent. So even with every inherited message lost, its first own seq tells
 * how many turns it began with, provided that it falls between two of the parent's turns and no turn of its own is lost.
 */
export function inheritedTurns({ header, firstOwn, lacksFirstRequest }: Outline, parent: Outline) {
  const isComparable = header.parentSession === parent.header.id && header.version === parent.header.version
  if (!isComparable || firstOwn === undefined || lacksFirstRequest) return 0
  const count = parent.spans.findLastIndex(({ end, time }) => end < firstOwn && time <= header.createdAt) + 1
  return firstOwn <= (parent.spans[count]?.start ?? parent.events) + EVENTS_WITH_SEED ? count : 0
}

export interface Gaps {
  /** The other copy's turns to bring back. */
  turns: Set<number>
  /** For each of the session's turns, the other copy's turn of which it is the whole or a remainder. Infinity if it came later. */
  twins: Map<number, number>
  messages: number
}

export function gapsOf(
  session: Outline,
  copy: Outline,
  { isParent, inherited, mayLackEarlier }: { isParent: boolean; inherited: number; mayLackEarlier: boolean },
): Gaps {
  const twins = new Map<number, number>()
  const wentOn = new Set<number>()
  for (const [id, { turn }] of session.messages) {
    const twin = copy.messages.get(id)?.turn
    if (twin === undefined) wentOn.add(turn)
    if (twin !== undefined || !twins.has(turn)) twins.set(turn, twin ?? Infinity)
  }
  const lastShared = [...twins.values()].reduce(
    (last, twin) => (twin < Infinity ? Math.max(last, twin) : last),
    inherited,
  )
  const own = new Set([...wentOn].map((turn) => twins.get(turn)))
  // A sound file that went on by itself has taken another way, and lost nothing.
  const takesEnd =
    !isParent && (mayLackEarlier || (wentOn.size === 0 && (lastShared > 0 || session.messages.size === 0)))
  const gaps: Gaps = { turns: new Set(), twins, messages: 0 }
  if (session.hidesLostMessages || copy.header.version > session.header.version) return gaps
  for (const [id, { seq, turn }] of copy.messages) {
    const isWanted = turn < lastShared ? mayLackEarlier : takesEnd || (turn === lastShared && mayLackEarlier)
    if (!isWanted || turn === 0 || own.has(turn) || session.messages.has(id) || copy.history.withdrawn.has(seq))
      continue
    gaps.turns.add(turn)
    gaps.messages++
  }
  return gaps
}
