// What the check of a sessions folder gives. Paths have forward slashes and start below that folder.
import type { Header, Health, Hints, Refusal, Verdict, WrittenLog } from './types.ts'

/** Another file that still holds messages which a session has lost. */
export interface FullerCopy {
  path: string
  messages: number
  /** A parent goes on after the fork, so only what lies before a shared message counts. */
  isParent: boolean
}

export interface SessionRow extends Omit<Verdict, 'health'> {
  path: string
  bytes: number
  health: Health | 'unreadable'
  /** What the folder says about it. */
  hints: Hints
  events: number
  header?: Header
  title?: string
  lastTime?: number
  /** Why it is unreadable: the engine's refusal, or the system's error. */
  refusal?: Refusal
  error?: string

  blocksStartup: boolean
  /** It does not lie where its id and working directory say, or not under the name that DSH reads. */
  misplaced: boolean
  /** The path of the session that has the same id. */
  sameIdAs?: string
  /** That session holds every message of this one. */
  isRedundant?: boolean
  /** Its working directory is unknown, or belongs to another operating system. */
  needsCwd?: boolean
  /** Images that DSH's store no longer has. Known only if the store is in reach. */
  missingAttachments: string[]
  /** The name is part of the command's JSON. */
  donor?: FullerCopy
  /** Its older formats, to which DSH would go back if it alone were set aside. */
  older?: string[]
  /** The new session that an earlier repair made of this file. */
  repairedAs?: string
  /** It is a subagent's or has subagents, which a new id would part from each other. */
  keepsId?: boolean
  /** For a subagent's log that has lost its header: what its parent knows of that. */
  lostOrigin?: Pick<Header, 'origin' | 'parentSession' | 'delegationDepth' | 'createdAt'>
  /** The events that tie it to its parent or a subagent, which it lacks and the other's log tells of. */
  lostEvents?: { type: string; data: Record<string, unknown> }[]
}

export interface RepairStep {
  path: string
  writes: boolean
  setsAside: boolean
  /** It is done only on request. */
  isOptional: boolean
}

export interface FolderReport {
  /** Only a whole sessions folder gets a plan of repair. In an `other`, no place is wrong. */
  kind: 'sessions' | 'project' | 'other'
  /** The worst first. */
  rows: SessionRow[]
  steps: RepairStep[]
  /** The latest repair that can be undone. */
  undoable?: { record: string; time: number; steps: number }
}

export interface FolderProgress {
  done: number
  total: number
}

/** What one step of a repair did. An undo record is a list of these. */
export interface DoneStep {
  path: string
  /** The SHA-256 of the original. */
  sha256: string
  backup?: string
  written?: { path: string; sha256: string }
}

export interface StepFailure {
  path: string
  refusal?: Refusal
  error?: string
}

export interface RepairRun {
  done: DoneStep[]
  /** For each new session, what was wrong with its original, and what came back. */
  sessions: (Pick<SessionRow, 'path' | 'title' | 'keepsId'> & Pick<WrittenLog, 'findings' | 'restored'>)[]
  failures: StepFailure[]
}

export interface UndoRun {
  undone: number
  /** New sessions that were continued since, and originals whose name is taken again. */
  kept: string[]
}
