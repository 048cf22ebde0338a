import * as v from 'valibot'
import type { Author, Counts, Patch, Review, ReviewedFile } from '../checkpoints/review/types.ts'
import { endpoint } from './endpoint.ts'
import { count, id, path } from './shapes.ts'

/** The turns from `first` to `last`. Without them, the whole session. */
export const turnRange = { sessionId: id, first: v.optional(count), last: v.optional(count) }
export type TurnRange = v.InferOutput<v.ObjectSchema<typeof turnRange, undefined>>

/** `files` has the first 50. */
export interface TurnChanges extends Counts {
  turn: number
  /** As the user counts, without the turns that the chat hides. */
  number: number
  /** The start of its prompt. */
  prompt: string
}

/** `seq` is that of its card or, if the session's log does not show one, of the turn's start. */
export interface LoggedAuthor extends Pick<Author, 'tool' | 'command' | 'isUnsure'> {
  /** Of its turn. */
  number: number
  seq: number
}

export type ChangedFile = ReviewedFile<LoggedAuthor>

export interface Changes extends Omit<Review<LoggedAuthor>, 'recordedIds'> {
  /** Of the first turn and the last. */
  numbers: number[]
  /** The numbers of the turns that used tools and have no checkpoint. */
  unrecorded: number[]
}

/** None of these scans the workspace. A revert is an intent of `rollback.preview`. */
export const CHANGE_ENDPOINTS = {
  /** The turns that changed files. */
  'changes.turns': endpoint(v.object(turnRange)).replies<TurnChanges[]>(),
  /** With `only`, it has that file alone, and its hunks however many. */
  'changes.review': endpoint(
    v.object({ ...turnRange, only: v.optional(v.object({ path, byOthers: v.optional(v.boolean()) })) }),
  ).replies<Changes>(),
  'changes.patch': endpoint(
    v.object({ ...turnRange, files: v.array(v.object({ path, without: v.optional(v.array(id)) })) }),
  ).replies<Patch>(),
}
