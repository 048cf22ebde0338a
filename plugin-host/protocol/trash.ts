import * as v from 'valibot'
import { endpoint, type Refusal } from './endpoint.ts'
import { id } from './shapes.ts'

/** A session with its subagents, which go wherever it goes. */
export interface SessionFacts {
  sessionId: string
  title?: string
  /** Of all their files, older formats and backups too. */
  bytes: number
  subagents: number
}

export interface Deletable extends SessionFacts {
  modifiedAt: number
  /** False for another attempt of a conversation that was asked for. */
  isAsked: boolean
  /** It can go, and so can the session for whose sake it is listed. */
  isSuggested: boolean
  /** The titles of the reminders that would stop. */
  reminders: string[]
  /** Why it cannot be deleted now. */
  refusal?: Refusal
}

export interface Trashed extends SessionFacts {
  entryId: string
  /** Its conversation went on in another attempt. */
  isOldAttempt?: boolean
  /** The shown attempt of its conversation, if they were deleted together. */
  deletedWith?: string
  deletedAt: number
  expiresAt: number
}

const ids = v.pipe(v.array(id), v.nonEmpty())

export const TRASH_ENDPOINTS = {
  'trash.preview': endpoint(v.object({ sessionIds: ids })).replies<Deletable[]>(),
  /** Of every conversation, all attempts but the one in which it goes on. */
  'trash.oldAttempts': endpoint(v.object({})).replies<string[]>(),
  /** Each session goes or stays as a whole, whatever happens to the others. */
  'trash.delete': endpoint(v.object({ sessionIds: ids })).replies<{
    entryIds: string[]
    refused: { sessionId: string; refusal: Refusal }[]
  }>(),
  /** Newest first. Null if this DSH lets us delete nothing. */
  'trash.list': endpoint(v.object({})).replies<Trashed[] | null>(),
  'trash.restore': endpoint(v.object({ entryIds: ids })).replies<null>(),
  'trash.purge': endpoint(v.object({ entryIds: ids })).replies<null>(),
}
