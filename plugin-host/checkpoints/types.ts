// What crosses the store's boundary. Plain JSON, types only, so the browser app can import it.
// Paths of files are relative to the workspace and use forward slashes.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json }

export type RefusalCode =
  /** The prompt is older than the plugin, or ran in another folder. */
  | 'no-checkpoint'
  /** Removed to stay within the quota. */
  | 'pruned'
  | 'too-large'
  | 'timeout'
  /** The workspace is missing, or is the store's own folder. */
  | 'bad-workspace'
  /** A turn or another restore is under way in the workspace. */
  | 'busy'
  /** The preview is out of date: plan again. */
  | 'stale'
  /** A ticked path needs one that is not ticked. */
  | 'obstructed'
  | 'damaged'
  | 'newer-format'
  | 'bad-request'
  /** Failed I/O. */
  | 'failed'

export interface Refusal {
  ok: false
  code: RefusalCode
  /** English, and names the cause. */
  message: string
  /** The files at fault or, for `too-large`, the largest folders. */
  paths?: string[]
  /** For `busy`. */
  sessionIds?: string[]
}

export type Outcome<Value = object> = ({ ok: true } & Value) | Refusal

export interface Prompt {
  /** An absolute path. */
  workspace: string
  sessionId: string
  messageId: string
}

/** Turns of one session, oldest first, by the ids given to `beginTurn`. */
export interface Turns {
  workspace: string
  sessionId: string
  messageIds: string[]
}

export interface TurnSummary {
  messageId: string
  /** Says why, if the prompt has none. */
  checkpoint: Outcome
  /** Covered files and folders that changed during the turn. Null if it is running, or its end was not captured. */
  changedPaths: number | null
}

export type EntryType = 'file' | 'link' | 'folder'

export interface Hunk {
  oldStart: number
  oldLines: number
  newStart: number
  newLines: number
  /** As in a unified diff: each starts with a space, `+`, `-` or `\`. */
  lines: string[]
}

/** `deferred`: the preview is large, so ask `diff` for this one. */
export type Diff = { hunks: Hunk[]; added: number; removed: number } | { omitted: 'binary' | 'too-large' | 'deferred' }

/** How one path goes from `from` to `to`. `null` means absent. A link's text is its target. */
export interface Difference {
  kind: 'delete' | 'modify' | 'create'
  from: { type: EntryType; mode: number; size: number } | null
  to: { type: EntryType; mode: number; size: number } | null
  diff: Diff
}

/** `keep` leaves the file alone, `restore` takes the whole checkpoint, `merge` takes it in the clashing lines only. */
export type Choice = 'keep' | 'restore' | 'merge'

export interface Conflict {
  /** Empty unless both sides are text. `line` counts from 1. */
  regions: { line: number; current: string; base: string; checkpoint: string }[]
  /** What `merge` would do, where it is possible. The file's own difference shows `restore`. */
  merge?: Difference
}

export interface PlannedFile extends Difference {
  path: string
  /** Ticked by default. Never so for a conflict or a doubt. */
  selected: boolean
  /** An edit tool wrote it. Otherwise all that is known is that it changed during the turn. */
  byEditTool: boolean
  /** Later changes to the file are merged in, and stay. */
  merged: boolean
  /** Ignore rules hide it, so it may hold secrets: never export its diff. */
  ignored: boolean
  /** Why the change, or the file, may be someone else's. `moved-in`: no checkpoint holds it where it came from. */
  doubt?: { reason: 'overlap'; sessionIds: string[] } | { reason: 'incomplete-turn' | 'moved-in' }
  conflict?: Conflict
}

export type UncoveredReason =
  | 'ignored'
  | 'too-large'
  | 'unreadable'
  /** It kept changing while it was read. */
  | 'unsettled'
  /** A FIFO, socket or device. */
  | 'special'
  /** `.git` and its like. */
  | 'repository'
  /** The store, or a folder passed as `exclude`. */
  | 'excluded'
  | 'outside'
  /** A link or file stands where its folder was, or a folder with other content stands in its place. */
  | 'obstructed'

export interface NotCovered {
  path: string
  reason: UncoveredReason
  /** It changed during the turns, or went in or out of coverage. Changes inside an ignored folder go unseen. */
  changed: boolean
}

/** A change that the undone turns did not make. With no `sessionIds`, it was made outside any turn. */
export interface KeptChange {
  path: string
  sessionIds: string[]
}

export type Warning =
  | { code: 'head-moved'; from: string; to: string }
  | { code: 'merge-under-way' }
  | { code: 'incomplete-turn'; messageId: string }

/** The first items of a list that can be long. */
export interface Capped<Item> {
  items: Item[]
  total: number
}

export interface Plan {
  id: string
  action: 'undo' | 'switch' | 'undo-restore'
  workspace: string
  /** Deletions first. A folder is listed only when no listed path stands for it. */
  files: PlannedFile[]
  kept: Capped<KeptChange>
  /** Changed ones first. */
  notCovered: Capped<NotCovered>
  warnings: Warning[]
  /** Sessions with a turn under way there. `apply` refuses while there are any. */
  runningSessionIds: string[]
}

export interface Comparison {
  id: string
  files: (Difference & { path: string })[]
  notCovered: NotCovered[]
}

export interface ApplyRequest {
  planId: string
  sessionId: string
  /** The ticked paths. By default, those the plan marks `selected`, and those given a choice. */
  paths?: string[]
  /** Needed for each ticked conflict. */
  choices?: Record<string, Choice>
  /** The caller's own record, such as the branch it is about to make. */
  details?: Json
}

export interface HistoryEntry {
  id: string
  /** A plan's action, or the name given to `addHistory`. */
  action: string
  workspace: string
  sessionId: string
  /** Milliseconds since 1970. */
  time: number
  /** `interrupted`: it was to be reverted, but some files could not be put back. Undoing it offers them. */
  state: 'pending' | 'done' | 'reverted' | 'interrupted'
  files: { path: string; kind: Difference['kind']; type: EntryType }[]
  /** The rescue copy, and the list of files, were removed to stay within the quota. */
  pruned: boolean
  undoes: string | null
  undoneBy: string | null
  details: Json
}

export type NewHistoryEntry = Pick<HistoryEntry, 'action' | 'workspace' | 'sessionId'> &
  Partial<Pick<HistoryEntry, 'details' | 'undoes'>>

export interface Usage {
  bytes: number
  quotaBytes: number
  checkpoints: number
  rescueCopies: number
  workspaces: { workspace: string; checkpoints: number; lastUsed: number }[]
}
