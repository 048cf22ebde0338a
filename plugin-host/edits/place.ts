// Where a change that was written into a session is taken back, once the conversation has gone on in another attempt.
import { dialectOf, LiveContext, messageIn, turnsOf } from '../../workers/engine/host.ts'
import type { SessionLog } from '../adapter.ts'
import { conversationOf } from '../attempts/conversations.ts'
import type { Host } from '../host.ts'
import type { Change } from './history.ts'

interface Place {
  sessionId: string
  /** As far as that session holds it. */
  change: Change
  /** The session into which it was written, if that is another. */
  edited?: LiveContext
}

const versionsIn = ({ header, events }: SessionLog) => new LiveContext(events, [], dialectOf(header.version))

const messagesByTurn = ({ events }: SessionLog) =>
  turnsOf(events).map(({ turn, start, end }) => ({
    turn,
    ids: events.slice(start, end).flatMap((event) => messageIn(event)?.id ?? []),
  }))

/** Goes by the messages, because a branch may number its turns anew. */
function sameTurns(numbers: number[], source: SessionLog, branch: SessionLog) {
  const wanted = new Set(messagesByTurn(source).flatMap(({ turn, ids }) => (numbers.includes(turn) ? ids : [])))
  return messagesByTurn(branch).flatMap(({ turn, ids }) => (ids.some((id) => wanted.has(id)) ? turn : []))
}

/** The current attempt if it has the change, so that what was said since stays in view. Otherwise the edited session. */
export async function placeOfChange(host: Host, editedId: string, change: Change): Promise<Place> {
  const own = { sessionId: editedId, change }
  const { current: sessionId } = await conversationOf(host, editedId)
  if (sessionId === editedId) return own
  const [source, branch] = await Promise.all(
    [editedId, sessionId].map((id) => host.dsh.read(id).catch(() => undefined)),
  )
  if (!branch) return own
  if ('swaps' in change) {
    const swaps = versionsIn(branch).inherited(change.swaps)
    return swaps.length > 0 ? { sessionId, change: { swaps }, edited: source && versionsIn(source) } : own
  }
  const injectedTurns = source ? sameTurns(change.injectedTurns, source, branch) : []
  return injectedTurns.length > 0 ? { sessionId, change: { injectedTurns } } : own
}
