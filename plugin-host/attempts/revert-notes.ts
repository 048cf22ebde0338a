// A revert holds for every attempt that has the turn, but its note is written only in the one that was in view.
import { dataOf, isEmptyTurn, type Note, readNote, turnsOf } from '../../workers/engine/host.ts'
import type { HostAdapter, LoggedEvent, SessionLog } from '../adapter.ts'
import { addNote } from '../note.ts'
import { eventsOnlyIn } from './hand-over.ts'

type Events = readonly LoggedEvent[]

const realTurnsOf = (events: Events) => turnsOf(events).filter((turn) => !isEmptyTurn(turn))

/** The notes of reverts in the first so many turns, and of later restores of their files, which may have undone them. */
function revertNotesIn(events: Events, turns: number) {
  const files = new Set<string>()
  const isOfThoseTurns = ({ kind, name }: Note['items'][number]) => kind === 'turn' && parseInt(name) <= turns
  return events.flatMap((event) => {
    const message = event.surfaceOp === 'append' && dataOf(event, 'user/message')
    const note = message && readNote(message)
    if (!note) return []
    const names = note.items.flatMap(({ kind, name }) => (kind === 'turn' ? [] : name))
    const isRevert = note.topic === 'reverted' && note.items.some(isOfThoseTurns)
    if (isRevert) for (const name of names) files.add(name)
    if (!isRevert && !(note.topic === 'restored' && names.some((name) => files.has(name)))) return []
    // With its old id, the turn that it followed would count as shared by both attempts.
    return { event, message: { ...message, id: crypto.randomUUID() }, text: JSON.stringify(message.content) }
  })
}

/** The seed of a branch, with the notes that lie among the dropped events. */
export const withRevertNotes = (dropped: Events, seed: Events): Events =>
  seed.concat(
    revertNotesIn(dropped, realTurnsOf(seed).length).map(({ event, message }, at) => ({
      ...event,
      seq: seed.length + at,
      data: message,
    })),
  )

/** Tells the attempt that comes into view what was reverted while it was not. */
export async function passOnRevertNotes(dsh: HostAdapter, from: SessionLog, to: SessionLog) {
  const parting = eventsOnlyIn(from.events, to.events).find(({ type }) => type === 'turn/start')?.seq ?? Infinity
  const shared = realTurnsOf(from.events).filter(({ start }) => start < parting).length
  const told = revertNotesIn(to.events, shared).map(({ text }) => text)
  for (const { message, text } of revertNotesIn(from.events, shared)) {
    if (told.includes(text)) told.splice(told.indexOf(text), 1)
    else await addNote(await dsh.wake(to.header.id), message)
  }
}
