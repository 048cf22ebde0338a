import * as v from 'valibot'
import { endpoint, type Refusal } from './endpoint.ts'
import { id } from './shapes.ts'

/** What is the user's own, or another program's, is listed and never changed. */
export type KeptKind = 'workspace' | 'settings' | 'image' | 'foreign'
export type ErasedKind =
  'session' | 'trash' | 'cache' | 'record' | 'attachment' | 'spill' | 'checkpoints' | 'history' | 'work' | 'file'

/** No field of it holds the value. */
export interface SecretPlace {
  kind: ErasedKind | KeptKind
  /** A session's title, or a path. */
  name: string
  copies: number
  isKept: boolean
  /** What a session is to the one that asked. */
  relation?: 'this' | 'attempt' | 'subagent'
  /** A session's files, or the workspace's files that checkpoints hold. */
  files?: string[]
  /** Why it cannot be erased now, or why that failed. */
  refusal?: Refusal
}

export interface SecretReport {
  places: SecretPlace[]
  /** The files and folders that could not be searched, or not to their end. */
  unsearched: string[]
}

export interface Erasure {
  /** The clean branch of the session that asked. */
  branchId?: string
  /** From a second search. */
  remaining: SecretReport
}

/** A failed check of the schema would repeat the value in its message, so the handlers check it. */
const request = v.object({ value: v.string('Expected a text'), sessionId: v.optional(id) })

export const ERASE_ENDPOINTS = {
  'secret.find': endpoint(request).replies<SecretReport>(),
  /** It cannot be undone. It refuses, before it changes anything, while a session that holds the value is at work. */
  'secret.erase': endpoint(request).replies<Erasure>(),
}
