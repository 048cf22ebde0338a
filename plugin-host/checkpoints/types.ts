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

/** A tool call that may write, or the background job that one left running. */
export interface Call {
  id: string
  /** Its id in the session's log. */
  loggedId?: string
  /** An `edit` writes the paths that it names and no others. A `command` may write anything. */
  kind: 'edit' | 'command' | 'job'
  /** The session that made it, which may be a subagent. */
  sessionId: string
  tool: string
  /** The command line, the code, or else the tool's arguments. */
  text: string
}

export interface CallStart extends Call {
  /** Where that session works now. An absolute path. */
  directory: string
  /** What an edit is about to write. */
  paths?: string[]
  /** The absolute paths of files and folders that the model has read. */
  read?: string[]
  /** The folder in which a command was told to run, if not `directory`. */
  workdir?: string
}

export interface CallEnd {
  id: string
  /** Milliseconds since 1970. */
  time: number
  failed?: boolean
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

/** `carried`: something that no checkpoint holds, and that goes back by being renamed. */
export type EntryType = 'file' | 'link' | 'folder' | 'carried'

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

/**
 * `keep` leaves the file alone, and `restore` does what the file's own difference shows. `merge` takes the checkpoint in
 * the clashing lines only. `all` takes back the changes that are in doubt as well.
 */
export type Choice = 'keep' | 'restore' | 'merge' | 'all'

export interface Conflict {
  /** Empty unless both sides are text. `line` counts from 1. */
  regions: { line: number; current: string; base: string; checkpoint: string }[]
  /** What `merge` would do, where it is possible. The file's own difference shows `restore`. */
  merge?: Difference
}

/** Why a change is not taken back by default. */
export type Doubt =
  | { reason: 'overlap'; sessionIds: string[] }
  /** Only a background job was running, or a long command that does not name the file. */
  | { reason: 'background' | 'long-command'; command: string }
  /** It may hold something that the command removed where nothing watches. */
  | { reason: 'unseen-removal'; command: string }
  /** It may hold the content of `of`, which does not come back. */
  | { reason: 'last-copy'; of: string }
  /** The path that it was moved from has been taken since. */
  | { reason: 'move-blocked'; to: string }
  /**
   * `incomplete-turn`: nothing shows who made it. `moved-in`: no checkpoint holds it where it came from.
   * `database`: another file of the same database stays. `deleted-later`: other work has deleted what was moved.
   * `with-folder`: one file was asked for, and the row moves its whole folder.
   */
  | { reason: 'incomplete-turn' | 'moved-in' | 'database' | 'deleted-later' | 'with-folder' }

export interface Move {
  from: string
  to: string
}

/**
 * `switch` puts HEAD and the index back, and `index` the index alone. `commits` puts the branch `from` back at the
 * commit `to`, and so does `reset` if a reset alone has moved it. `stash` puts back the entries that were popped or dropped, which `to` names. `unstash` takes out again
 * those that a restore put back. `branches` makes deleted branches and tags again, which `to` names.
 */
export interface GitOffer {
  action: 'switch' | 'commits' | 'reset' | 'index' | 'stash' | 'unstash' | 'branches'
  from: string
  to: string
  /** The ref that will hold the commits left behind. */
  keptAs?: string
}

export interface PlannedFile extends Difference {
  /** Names it in a decision. For a move it is `from → to`. */
  path: string
  /** Ticked by default. Never so for a conflict or a doubt. */
  selected: boolean
  /** An edit tool wrote it. */
  byEditTool: boolean
  /** The first of the commands during which it changed. */
  commands: string[]
  /** Other changes to the file are merged in, and stay. */
  merged: boolean
  /** Ignore rules hide it, so it may hold secrets: never export its diff. */
  ignored: boolean
  doubt?: Doubt
  conflict?: Conflict
  /** What `all` would do, if some of the file's changes are in doubt and others are not. */
  withDoubts?: Difference & { doubt: Doubt }
  /** A folder moves with all that it holds. */
  move?: Move
  /** Of a folder's move: the files and links that go along. */
  movedFiles?: number
  git?: GitOffer
  /** Files of one group are ticked together or not at all. */
  group?: string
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
  /** It holds, or held, a secret that the user has erased. */
  | 'erased'
  /** Another file of the same database is not covered. */
  | 'database'

export interface NotCovered {
  path: string
  reason: UncoveredReason
  /** It changed since the turns began, or went in or out of coverage. Not every change in a large folder is seen. */
  changed: boolean
  /** Nothing is there any more. */
  isGone?: true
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

export interface SecretRequest {
  value: string
  /** Without it, the store is only searched. */
  erases?: boolean
  /** A workspace may still hold the value, so later scans must leave such files uncovered. */
  isInWorkspace?: boolean
}

export interface StoredSecret {
  /** Versions of files, and commands. */
  copies: number
  paths: string[]
  workspaces: string[]
  historyEntries: number
}
