import * as v from 'valibot'
import type { Transcript } from '../../workers/engine/branch/transcript.ts'
import type { Block } from '../../workers/engine/format/events.ts'
import { endpoint } from './endpoint.ts'
import { count, id, modelChoice, type ModelGroup, promptPart } from './shapes.ts'

export type AttemptKind = 'original' | 'retry' | 'edit-prompt' | 'edit' | 'undo'

export interface Attempt {
  sessionId: string
  kind: AttemptKind
  archived: boolean
}

/** The sessions that part ways at one turn, oldest first. The session that asked is one of them. */
export interface AttemptGroup {
  turn: number
  attempts: Attempt[]
}

export interface TurnFacts {
  /** The turns that a person started. */
  prompted: number[]
  continuable: number | null
  groups: AttemptGroup[]
}

const turnOf = { sessionId: id, turn: count }

export const ATTEMPT_ENDPOINTS = {
  'turn.retry': endpoint(v.object({ ...turnOf, model: v.optional(modelChoice) })).replies<{ sessionId: string }>(),
  /** The prompt to edit. It refuses whatever `turn.edit` would. */
  'turn.prompt': endpoint(v.object(turnOf)).replies<{ content: Block[] }>(),
  'turn.edit': endpoint(v.object({ ...turnOf, content: v.pipe(v.array(promptPart), v.nonEmpty()) })).replies<{
    sessionId: string
  }>(),
  'models.list': endpoint(v.object({})).replies<ModelGroup[]>(),
  'turns.describe': endpoint(v.object({ sessionId: id })).replies<TurnFacts>(),
  'attempts.transcript': endpoint(v.object(turnOf)).replies<Transcript | null>(),
  /** Brings a session out of the archive, if it is there. */
  'attempts.visit': endpoint(v.object({ sessionId: id })).replies<null>(),
  /** The page has moved on. `from` is archived if it was only visited, or holds nothing that `to` lacks. */
  'attempts.leave': endpoint(v.object({ from: id, to: id })).replies<null>(),
  'attempts.keep': endpoint(v.object(turnOf)).replies<null>(),
  'attempts.list': endpoint(v.object({ sessionId: id })).replies<AttemptGroup[]>(),
}
