// A conversation, scripted in v0, as a log of any version.
import { upgrade } from '../judge/dsh-packages.ts'
import { isSurface, messageOf, surfaceOf, textsIn } from '../judge/messages.ts'
import { markersIn } from './content.ts'
import type { Rng } from './random.ts'
import { Writer } from './writer.ts'

export interface Log {
  version: number
  header: Record<string, unknown>
  /** Without packed rows or seq ranges. */
  events: object[]
  /** The healthy script, from which `grow` continues. */
  v0: Pick<Log, 'header' | 'events'>
  /** The original text of each marker. */
  texts: Record<string, string>
  /** Markers that compaction or undo took out of the model's context. */
  hidden: string[]

  // The rest is set by damage generators.

  /** The file's name and content, if they are not what DSH would store; `rows` are those still intact in `bytes`. */
  name?: string
  bytes?: Uint8Array
  rows?: object[]
  /** `repair` by default; `unchanged` for a healthy control; `refuse` if nothing may be written. */
  expect?: 'repair' | 'unchanged' | 'refuse'
  /** Set if nothing was lost: the events before the damage. */
  original?: object[]
  /** Markers of queued prompts that never reached the model. */
  neverSent?: string[]
  /** The markers of each writer's branch. Branches may come in any order, but each in one piece. */
  branches?: string[][]
  /** The rows may not tell which writer went on with what. Branches may then be mixed, if the repair says so. */
  isAmbiguous?: boolean
}

function convert({ header, events }, version: number) {
  if (version < 2) return structuredClone({ header: { ...header, version }, events })
  // Through JSON, so that no two events share an object and damage to one stays there.
  return JSON.parse(JSON.stringify(upgrade(header, structuredClone(events), version)))
}

const textsOf = (events) =>
  events
    .flatMap((event) => (isSurface(event) ? [messageOf(event)] : (event.data.inserted ?? [])))
    .flatMap(({ content }) => textsIn(content))

/** v2 and later come from DSH's own migration code. */
export function atVersion({ header, events }, version: number): Log {
  const texts = {}
  for (const body of textsOf(events)) for (const marker of markersIn([body])) texts[marker] ??= body
  const live = new Set(markersIn(textsOf(surfaceOf(events))))
  const hidden = markersIn(textsOf(events.filter(isSurface))).filter((marker) => !live.has(marker))
  return { version, ...convert({ header, events }, version), v0: structuredClone({ header, events }), texts, hidden }
}

export const countThroughTurn = (events, turn: number) =>
  events.findIndex(({ type, data }) => type === 'turn/end' && data.turn === turn) + 1

/** The same conversation, optionally cut after `keepTurns`, continued by `script`. Earlier damage is not kept. */
export function grow(log: Log, rng: Rng, script: (writer: Writer) => unknown, keepTurns?: number) {
  const { header, events } = structuredClone(log.v0)
  const writer = new Writer(rng, header, keepTurns ? events.slice(0, countThroughTurn(events, keepTurns)) : events)
  script(writer)
  return atVersion(writer, log.version)
}
