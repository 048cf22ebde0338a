import type { LoggedEvent } from '../api/messages.ts'
import { withLaterEdits } from '../session/edit-mark.ts'
import { dataOf, type LoggedTurn } from '../session/turns.ts'

/** The user's choices for the session as a whole. Going back in the conversation does not take them back. */
const SETTINGS = new Set([
  'permission/preset',
  'sandbox/mode',
  'approval/policy',
  'agent-preset/selected',
  'model/selection',
])
/** The model leaves plan mode too, and that goes with its turn. */
const SETTINGS_BETWEEN_TURNS = new Set(['plan/mode'])

function latestSettings(events: readonly LoggedEvent[]) {
  const latest = new Map<string, LoggedEvent>()
  let inTurn = false
  for (const event of events) {
    const { type } = event
    if (type === 'turn/start' || type === 'turn/end') inTurn = type === 'turn/start'
    if (SETTINGS.has(type) || (!inTurn && SETTINGS_BETWEEN_TURNS.has(type))) latest.set(type, event)
  }
  return [...latest.values()].sort((a, b) => a.seq - b.seq)
}

/** A command such as `/plan <task>` starts its turn before it ends, and would show as running for good. */
function endsOfOpenCommands(kept: readonly LoggedEvent[], later: readonly LoggedEvent[]) {
  const idOf = ({ data }: LoggedEvent) => (data as { commandId: string }).commandId
  const begun = new Set(kept.filter(({ type }) => type === 'command/run').map(idOf))
  return later
    .filter((event) => event.type === 'command/done' && begun.has(idOf(event)))
    .map((event) => {
      // The event that it cites may be one that is cut off.
      const { sourceEventSeq, ...data } = event.data as { sourceEventSeq?: number }
      return { ...event, data }
    })
}

/**
 * The seed of a branch that ends just before `turn`, with the settings as they are now. A prompt that was queued
 * during an earlier turn stays in the seed's queue, which DSH never runs.
 */
export function seedBefore(events: readonly LoggedEvent[], turn: Pick<LoggedTurn, 'start'>): LoggedEvent[] {
  let cut = turn.start
  while (events[cut - 1]?.type === 'agent/inbox/spliced') cut--
  const [kept, later] = [events.slice(0, cut), events.slice(cut)]
  const carried = [...endsOfOpenCommands(kept, later), ...latestSettings(later)]
  return withLaterEdits(kept, later).concat(carried.map((event, at) => ({ ...event, seq: cut + at })))
}

/** The session's title, and whether the user chose it. */
export function titleOf(events: readonly LoggedEvent[]) {
  const data = dataOf(
    events.findLast(({ type }) => type === 'session/title'),
    'session/title',
  )
  return data && { text: data.title, isChosen: data.source.kind === 'user' }
}

/** The model of the last request, or the one selected since. */
export function modelOf(events: readonly LoggedEvent[]) {
  const event = events.findLast(({ type }) => type === 'request/header' || type === 'model/selection')
  if (!event) return undefined
  const config = dataOf(event, 'request/header')?.header.config ?? event.data
  const { provider, model, reasoningEffort } = config as { provider: string; model: string; reasoningEffort?: string }
  return { provider, model, ...(reasoningEffort !== undefined && { reasoningEffort }) }
}
