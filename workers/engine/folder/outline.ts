// Compares two copies of a session by the ids of their messages, which no format upgrade changes.
import type { Header, Hints } from '../api/types.ts'
import { type Entry, isReplacement, messageOf } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import { readLog } from '../read-log.ts'
import { History } from '../share/history.ts'

export interface Outline {
  header: Header
  history: History
  /** The messages that the file really holds, without what the mender made up and without replacements. */
  messages: Map<string, { seq: number; turn: number }>
  /** The ids of those replacements. */
  replacements: Set<string>
  /** An undo or an edit hid messages that are lost, so there is no telling which must stay hidden. */
  hidesLostMessages: boolean
}

export const isConversation = ({ kind }: Entry) =>
  kind === 'user/message' || kind === 'assistant/message' || kind === 'tool/result'

export async function outlineOf(file: Blob, hints: Hints = {}): Promise<Outline> {
  function makeSink({ version }: Header) {
    const dialect = dialectOf(version)
    const outline = {
      history: new History(dialect),
      messages: new Map() as Outline['messages'],
      replacements: new Set<string>(),
      hidesLostMessages: false,
    }
    let turn = 0
    function addEntry(entry: Entry) {
      outline.history.add(entry)
      if (entry.kind === 'turn/start') turn = entry.data.turn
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
  const { header, sink } = await readLog(file, makeSink, { hints, skims: true })
  return { header, ...sink.outline }
}

export interface Gaps {
  /** The donor's turns to bring back. */
  turns: Set<number>
  /** For each of the session's turns, the donor's turn that it is or is left of. Infinity if it came later. */
  twins: Map<number, number>
  messages: number
}

/** `mayLackEarlier` is false for a sound file, which can only have lost its end. */
export function gapsOf(
  session: Outline,
  donor: Outline,
  { isParent, mayLackEarlier }: { isParent: boolean; mayLackEarlier: boolean },
): Gaps {
  const twins = new Map<number, number>()
  const wentOn = new Set<number>()
  for (const [id, { turn }] of session.messages) {
    const twin = donor.messages.get(id)?.turn
    if (twin === undefined) wentOn.add(turn)
    if (twin !== undefined || !twins.has(turn)) twins.set(turn, twin ?? Infinity)
  }
  const lastShared = [...twins.values()].reduce((last, twin) => (twin < Infinity ? Math.max(last, twin) : last), 0)
  const own = new Set([...wentOn].map((turn) => twins.get(turn)))
  // A sound file that went on by itself has taken another way, and lost nothing.
  const takesEnd =
    !isParent && (mayLackEarlier || (wentOn.size === 0 && (lastShared > 0 || session.messages.size === 0)))
  const gaps: Gaps = { turns: new Set(), twins, messages: 0 }
  if (session.hidesLostMessages || donor.header.version > session.header.version) return gaps
  for (const [id, { seq, turn }] of donor.messages) {
    const isWanted = turn < lastShared ? mayLackEarlier : takesEnd || (turn === lastShared && mayLackEarlier)
    if (!isWanted || turn === 0 || own.has(turn) || session.messages.has(id) || donor.history.withdrawn.has(seq))
      continue
    gaps.turns.add(turn)
    gaps.messages++
  }
  return gaps
}
