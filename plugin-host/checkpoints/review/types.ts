// What turns changed, as the store tells it. Plain JSON, types only, so the browser app can import it.
import type { Capped, Difference, Hunk, NotCovered } from '../types.ts'

/** Why a change is not in the workspace: the user `reverted` it, or Undo or another attempt has taken it `out`. */
export type Absence = 'reverted' | 'out'

export interface CountedFile {
  /** Where the last of the changes left it. */
  path: string
  movedFrom?: string
  kind: Difference['kind']
  added: number
  removed: number
  /** Why its lines are not counted or shown. */
  omitted?: 'binary' | 'too-large'
  /** Set if all its changes are absent. */
  absence?: Absence
}

export interface Counts {
  files: Capped<CountedFile>
  added: number
  removed: number
  absence?: Absence
}

/** A call that changed a file. A turn that a store of format 1 recorded has only its prompt and time. */
export interface Author {
  messageId: string
  time: number
  tool?: string
  /** The start of a command. */
  command?: string
  /** Its id in the log of the session that made it, which may be a subagent. */
  callId?: string
  /** Someone else may have made the change while the call ran. */
  isUnsure: boolean
}

/** One run of changed lines, with the unchanged ones around it that the hunk before it does not show. */
export interface ReviewedHunk extends Hunk {
  /** Made from its lines and its call, so it is the same in any range of turns that shows it. */
  id: string
  /** Counts up where others changed the file in between, and around what is reverted. Line numbers hold within one part. */
  part: number
  /** Places in the file's `authors`. */
  authors: number[]
  absence?: Absence
}

export interface ReviewedFile<Who = Author> extends CountedFile, Pick<Difference, 'from' | 'to'> {
  authors: Who[]
  /** It is ignored or outside the workspace, so no patch holds it. */
  isPrivate: boolean
  /** Absent in a long review: ask for that file alone. */
  hunks?: ReviewedHunk[]
}

export interface Review<Who = Author> {
  files: ReviewedFile<Who>[]
  absence?: Absence
  /** What changed from the first turn's start to the last one's end, by no call of theirs and by no restore. */
  others: ReviewedFile<Who>[]
  notCovered: Capped<NotCovered>
  /** The prompts that have a checkpoint. */
  recordedIds: string[]
}

/** Names one file of a review. */
export interface FileAddress {
  path: string
  byOthers?: boolean
}

/** A file, or one hunk of it. */
export interface Piece {
  path: string
  hunk?: string
}

/** A file for a patch, less these hunks. By default they are the reverted ones, unless the whole file is reverted. */
export interface Selected {
  path: string
  without?: string[]
}

export interface Patch {
  base64: string
  /** The selected files that are private. */
  leftOut: string[]
}
