import * as v from 'valibot'
import type { Block } from '../../workers/engine/api/messages.ts'
import type { Capped, Comparison, Diff, HistoryEntry, Plan, Usage } from '../checkpoints/types.ts'
import type { Activity } from './attempts.ts'
import { turnRange } from './changes.ts'
import { endpoint, type Refusal } from './endpoint.ts'
import { count, id, modelChoice, path, promptPart } from './shapes.ts'

const turnOf = { sessionId: id, turn: count }

const intent = v.variant('kind', [
  /** Goes back to just before a prompt. */
  v.object({ kind: v.literal('undo'), sessionId: id, messageId: id }),
  /** Retry or, with `content`, Edit prompt. */
  v.object({
    kind: v.literal('resend'),
    ...turnOf,
    model: v.optional(modelChoice),
    content: v.optional(v.pipe(v.array(promptPart), v.nonEmpty())),
  }),
  /** Brings the files of this session's attempts from `turn` on into the workspace. If `optional`, it can be declined. */
  v.object({ kind: v.literal('switch'), ...turnOf, optional: v.optional(v.boolean()) }),
  /** Takes back what some turns did to the files, or to one file or hunk. The chat and later work stay. */
  v.object({
    kind: v.literal('revert-changes'),
    ...turnRange,
    piece: v.optional(v.object({ path, hunk: v.optional(id) })),
  }),
  /** Undoes an entry of the history. */
  v.object({ kind: v.literal('revert'), entryId: id }),
])
export type Intent = v.InferOutput<typeof intent>

const decision = v.object({
  previewId: id,
  chat: v.boolean(),
  /** The ticked files. A conflict needs a `choice`. */
  files: v.array(v.object({ path, choice: v.optional(v.picklist(['keep', 'restore', 'merge', 'all'])) })),
})
export type Decision = v.InferOutput<typeof decision>

export interface Excerpt {
  role: 'user' | 'assistant'
  text: string
  images: number
}

/** A call whose effects may reach beyond the workspace. A subagent's own commands are in its own session. */
export interface OutsideCall {
  kind: 'shell' | 'subagent'
  text: string
}

export interface Blocker {
  kind: 'session' | 'subagent' | 'job'
  /** The session's title, or the job's label. */
  name: string
}

export interface Preview {
  id: string
  /** Absent if the chat has no part in it. */
  chat?: {
    leaving: Capped<Excerpt>
    returning: Capped<Excerpt>
    /** What the messages that leave have set going. It is stopped ahead of the files, and so holds nothing up. */
    stopping?: Activity[]
    /** For what the messages do not tell: another session is shown, this one is archived, or an edit is reverted. */
    effect?: 'open' | 'archive' | 'edit'
  }
  /** Absent if files have no part in it, or cannot be restored: then `noFiles` says why. */
  plan?: Plan
  noFiles?: Refusal
  calls: Capped<OutsideCall>
  /** It also takes out, or brings in, the changes of another attempt. */
  swapsAttempts: boolean
  /** Files cannot be restored while there are any, and a running `session` blocks the chat's part too. */
  blockers: Blocker[]
  /** Of the sessions that the plan names, by id. */
  titles: Record<string, string>
}

export interface Applied {
  /** The session to show, and the prompt to return to its composer. */
  open?: string
  prefill?: Block[]
}

export interface HistoryItem extends Pick<HistoryEntry, 'id' | 'time' | 'workspace' | 'sessionId' | 'pruned'> {
  kind: 'undo' | 'resend' | 'switch' | 'revert-changes' | 'revert' | 'edit' | 'repair'
  /** An edit that added drafts, a repair of a file from elsewhere, or a revert of less than whole turns. */
  variant?: 'inject' | 'import' | 'free' | 'restore' | 'file' | 'hunk'
  /** The session's title, and the start of the prompt or what else tells the entry from others. */
  title?: string
  subject?: string
  chat?: { from?: string; to?: string }
  /** Without git's own, such as its index. */
  files: Capped<HistoryEntry['files'][number]>
  changesGit?: boolean
  state: 'done' | 'undone' | 'pending' | 'interrupted'
}

export const ROLLBACK_ENDPOINTS = {
  'rollback.preview': endpoint(intent).replies<Preview>(),
  /** The chat and the files both change, or neither does. */
  'rollback.apply': endpoint(decision).replies<Applied>(),
  /** A diff that a plan or a comparison deferred. */
  'rollback.diff': endpoint(v.object({ id, path })).replies<Diff>(),
  /** Whether another attempt at this turn should start from other files than the workspace holds. */
  'rollback.changed': endpoint(v.object(turnOf)).replies<boolean>(),
  /** Whether any attempt from this turn on changed files, and whether the workspace holds this session's. */
  'rollback.attempts': endpoint(v.object(turnOf)).replies<{ changed: boolean; held: boolean }>(),
  'rollback.compare': endpoint(v.object({ ...turnOf, otherId: id })).replies<Comparison>(),
  /** Of the restores that involve the session: the one to undo, which is `fresh` until the next prompt, and the newest. */
  'rollback.latest': endpoint(v.object({ sessionId: id, language: v.optional(v.picklist(['en', 'zh'])) })).replies<{
    item?: HistoryItem
    fresh: boolean
    newest?: HistoryItem
  }>(),
  'history.list': endpoint(v.object({ limit: count })).replies<{ items: HistoryItem[]; usage: Usage }>(),
}
