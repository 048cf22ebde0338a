// A revert holds for every attempt that has the turn, but its note is written only in the one that was in view.
import { dataOf, isEmptyTurn, type Note, readNote, turnsOf } from '../../workers/engine/host.ts'
import type { HostAdapter, LoggedEvent, SessionLog } from '../adapter.ts'
import { addNote } from '../note.ts'
import { eventsOnlyIn } from './hand-over.ts'

type Events = readonly LoggedEvent[]

const realTurnsOf = (events: Events) => turnsOf(events).filter((turn) => !isEmptyTurn(turn))

/** Reverts and restores. Most logs have none, and are then spared the counting of turns. */
function fileNotesIn(events: Events) {
  return events.flatMap((event) => {
    const message = event.surfaceOp === 'append' && dataOf(event, 'user/message')
    const note = message && readNote(message)
    return note && (note.topic === 'reverted' || note.topic === 'restored') ? { ...note, event, message } : []
  })
}

/** The reverts in the first so many turns, and later restores of their files, which may have undone them. */
function revertsAmong(notes: ReturnType<typeof fileNotesIn>, turns: number) {
  const files = new Set<string>()
  const isOfThoseTurns = ({ kind, name }: Note['items'][number]) => kind === 'turn' && parseInt(name) <= turns
  return notes.flatMap(({ topic, items, event, message }) => {
    const names = items.flatMap(({ kind, name }) => (kind === 'turn' ? [] : name))
    const holds = topic === 'reverted' ? items.some(isOfThoseTurns) : names.some((name) => files.has(name))
    if (!holds) return []
    if (topic === 'reverted') for (const name of names) files.add(name)
    // With its old id, the turn that it followed would count as shared by both attempts.
    return { event, message: { ...message, id: crypto.randomUUID() }, text: JSON.stringify(message.content) }
  })
}

/** The seed of a branch, with the notes that lie among the dropped events. */
export function withRevertNotes(dropped: Events, seed: Events): Events {
  const notes = fileNotesIn(dropped)
  if (notes.length === 0) return seed
  const carried = revertsAmong(notes, realTurnsOf(seed).length)
  return seed.concat(carried.map(({ event, message }, at) => ({ ...event, seq: seed.length + at, data: message })))
}

/** Tells the attempt that comes into view what was reverted while it was not. */
export async function passOnRevertNotes(dsh: HostAdapter, from: SessionLog, to: SessionLog) {
  const notes = fileNotesIn(from.events)
  if (notes.length === 0) return
  const parting = eventsOnlyIn(from.events, to.events).find(({ type }) => type === 'turn/start')?.seq ?? Infinity
  const shared = realTurnsOf(from.events).filter(({ start }) => start < parting).length
  const told = revertsAmong(fileNotesIn(to.events), shared).map(({ text }) => text)
  for (const { message, text } of revertsAmong(notes, shared)) {
    if (told.includes(text)) told.splice(told.indexOf(text), 1)
    else await addNote(await dsh.wake(to.header.id), message)
  }
}
