import * as v from 'valibot'
import type { FixPreview } from '../../workers/engine/api/fix.ts'
import type { Block } from '../../workers/engine/api/messages.ts'
import type { Transcript } from '../../workers/engine/api/transcript.ts'
import { endpoint } from './endpoint.ts'
import { count, id, modelChoice, type ModelGroup, promptPart } from './shapes.ts'

export type AttemptKind = 'original' | 'retry' | 'edit-prompt' | 'edit' | 'undo' | 'repair'

/** The sessions that the user knows as one. Those that are deleted or in the trash are left out. */
export interface Conversation {
  /** The attempt that is its row in the sidebar. */
  current: string
  /** Oldest first. */
  attempts: string[]
  /** The branches of rollbacks and repairs that were undone. They are archived, and are no attempts. */
  withdrawn: string[]
  /** All of its attempts are archived, so it has no row. */
  isArchived: boolean
}

export interface AttemptNode {
  sessionId: string
  parentId?: string
  kind: AttemptKind
  /** Where it parts from its parent. */
  turn: number
  createdAt?: number
}

/** How an attempt went on from a turn. The numbers count only the turns that the chat shows. */
export interface AttemptSummary {
  turnNumber: number
  turns: number
  prompt: string
  reply: string
  /** The kind of that turn's end reason. */
  reason?: string
}

export interface ListedPrompt {
  messageId: string
  turn: number
  /** Counts only the turns that the chat shows. */
  turnNumber: number
  text: string
}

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

/** Something that goes on for a session between its turns. */
export interface Activity {
  kind: 'reminder' | 'job' | 'subagent'
  id: string
  label: string
  /** What a reminder will say. */
  prompt?: string
}

/** `stopped` is what the turns that were left behind had set going. */
export interface Moved {
  sessionId: string
  stopped: Activity[]
}

export interface TurnFacts {
  /** False for a subagent's session, whose past is its parent's to change. */
  canBranch: boolean
  /** The turns that the chat hides, such as those that only carry an edit. */
  empty: number[]
  /** By turn, how a prompt that was edited in place now begins. */
  edited: Record<number, string>
  /** The turns that a person started. */
  prompted: number[]
  /** By turn, the message with which a goal, a schedule or a plugin started it. */
  unprompted: Record<number, string>
  continuable: number | null
  /** The latest turn, if it ended in an error that waiting will not cure. */
  refused: number | null
  lastTurn: number
  groups: AttemptGroup[]
  /** False for an attempt that the user has only paged to. */
  isKept: boolean
}

const turnOf = { sessionId: id, turn: count }

export const ATTEMPT_ENDPOINTS = {
  'turn.retry': endpoint(v.object({ ...turnOf, model: v.optional(modelChoice) })).replies<Moved>(),
  /** Null unless the turn is the refused one, and a fix is known. */
  'turn.previewFix': endpoint(v.object(turnOf)).replies<FixPreview | null>(),
  'turn.fix': endpoint(v.object(turnOf)).replies<Moved>(),
  /** The prompt to edit. It refuses whatever `turn.edit` would. */
  'turn.prompt': endpoint(v.object(turnOf)).replies<{ content: Block[] }>(),
  'turn.edit': endpoint(v.object({ ...turnOf, content: v.pipe(v.array(promptPart), v.nonEmpty()) })).replies<Moved>(),
  /** Takes up the latest turn where it stopped, ahead of any prompts that wait. */
  'turn.continue': endpoint(v.object({ sessionId: id })).replies<null>(),
  /** An image or a file of one of the session's prompts, in base64. */
  'turn.attachment': endpoint(v.object({ sessionId: id, attachmentId: id })).replies<{ data: string }>(),
  'models.list': endpoint(v.object({})).replies<ModelGroup[]>(),
  'turns.describe': endpoint(v.object({ sessionId: id })).replies<TurnFacts>(),
  'turns.prompts': endpoint(v.object({ sessionId: id })).replies<ListedPrompt[]>(),
  'attempts.transcript': endpoint(v.object(turnOf)).replies<Transcript | null>(),
  'attempts.tree': endpoint(v.object({ sessionId: id })).replies<{ current: string; nodes: AttemptNode[] }>(),
  'attempts.summary': endpoint(v.object(turnOf)).replies<AttemptSummary>(),
  /**
   * Makes a session its conversation's row, so that a page which shows `from` can open it. `replaces` is the attempt
   * whose place it takes, and `seq` is where it goes on from `turn`.
   */
  'attempts.visit': endpoint(v.object({ sessionId: id, from: v.optional(id), turn: v.optional(count) })).replies<{
    replaces?: string
    seq?: number
  }>(),
  /** A page shows this session now, so the attempt that it has left can be archived. */
  'attempts.shown': endpoint(v.object({ sessionId: id })).replies<null>(),
  'attempts.splitOff': endpoint(v.object({ sessionId: id })).replies<null>(),
  /** Gives how many came out of the archive. */
  'attempts.bringAllBack': endpoint(v.object({})).replies<number>(),
  'conversations.of': endpoint(v.object({ sessionId: id })).replies<Conversation>(),
  /** Those that have more than one session. */
  'conversations.list': endpoint(v.object({})).replies<Conversation[]>(),
  'attempts.keep': endpoint(v.object(turnOf)).replies<Moved>(),
  'attempts.list': endpoint(v.object({ sessionId: id })).replies<AttemptGroup[]>(),
}
