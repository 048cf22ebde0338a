// Every finding and refusal the engine can give. Their explanations are in finding-texts.ts and texts.ts.
import type { FINDING_TEXTS } from './finding-texts.ts'

/** What stock DSH does about a finding, worst first. */
export const IMPACTS = ['startup', 'unlisted', 'load', 'continue', 'loss', 'upgrade', 'risk', 'none'] as const
export type Impact = (typeof IMPACTS)[number]

/** The DSH that a verdict speaks of: 0.1.0, which writes format v0, or 0.2, which reads every format. */
export type Release = '0.1' | '0.2'

export type FindingCode = keyof typeof FINDING_TEXTS

/** The log shows these, and a repair does not cure them. */
export const isBeyondRepair = ({ code }: { code: FindingCode }) => code === 'overflow' || code === 'keeps-failing'

/** Begins the id of a log that has lost its own. */
export const UNKNOWN_ID_PREFIX = 'session-unknown-'
/** Of a branch whose inherited messages are not its parent's. The id tells so even when all its rows are lost. */
export const EDITED_ID_PREFIX = 'session-edited-'

export type RefusalCode =
  | 'empty'
  | 'all-zeros'
  | 'other-format'
  | 'other-json'
  | 'not-a-log'
  | 'bad-archive'
  | 'too-large'
  | 'gzip-bomb'
  | 'frame-too-large'
  | 'row-too-large'
  | 'too-deep'
  | 'unknown-version'
  | 'relative-cwd'
  | 'no-cwd'
  | 'no-id'
  | 'nothing-recovered'
  | 'unverified-output'
  | 'bad-page'
  | 'newer-page'
  | 'nothing-to-share'
  | 'secret-left'
  | 'edit-gone'
  | 'edit-changed'
  | 'edit-empty'
  | 'edit-summary'
  | 'edit-reasoning'
  | 'edit-route'
  | 'edit-usage'
  | 'edit-tool-name'
  | 'edit-arguments'
  | 'not-compacted'
  | 'hidden-since'
  | 'draft-empty'
  | 'draft-result'
