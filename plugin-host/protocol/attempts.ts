import * as v from 'valibot'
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

const turnOf = { sessionId: id, turn: count }

export const ATTEMPT_ENDPOINTS = {
  'turn.retry': endpoint(v.object({ ...turnOf, model: v.optional(modelChoice) })).replies<{ sessionId: string }>(),
  /** The prompt to edit. It refuses whatever `turn.edit` would. */
  'turn.prompt': endpoint(v.object(turnOf)).replies<{ content: Block[] }>(),
  'turn.edit': endpoint(v.object({ ...turnOf, content: v.pipe(v.array(promptPart), v.nonEmpty()) })).replies<{
    sessionId: string
  }>(),
  'models.list': endpoint(v.object({})).replies<ModelGroup[]>(),
  'attempts.list': endpoint(v.object({ sessionId: id })).replies<AttemptGroup[]>(),
}
