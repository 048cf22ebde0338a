// What sharing takes and gives. Everything here survives structured cloning.
import type { NamedFile } from './types.ts'

export type ShareFormat = 'html' | 'md' | 'zip'
export type SecretKind = 'key' | 'token' | 'password' | 'private-key' | 'workspace' | 'home' | 'term'

/** Stands for the sender's working directory in a shared log's header, where DSH requires an absolute path. */
export const SHARED_CWD = '/[workspace]'
export const SHARED_ID_PREFIX = 'session-shared-'

export interface ShareOptions {
  format: ShareFormat
  /** Of the page's own labels. */
  language: 'en' | 'zh'
  reasoning: boolean
  toolOutput: boolean
  images: boolean
  systemPrompt: boolean
  leftOutTurns: number[]
  /** Values that are found and yet stay readable. */
  unmasked: string[]
  /** Masked in any case, wherever they occur. */
  terms: string[]
}

export const defaultShareOptions = (): ShareOptions => ({
  format: 'html',
  language: 'en',
  reasoning: true,
  toolOutput: true,
  images: true,
  systemPrompt: true,
  leftOutTurns: [],
  unmasked: [],
  terms: [],
})

export interface HitContext {
  /** 0 outside any turn of the main log. */
  turn: number
  before: string
  match: string
  after: string
}

/** One value, and where the export would hold it. */
export interface Hit {
  value: string
  kind: SecretKind
  placeholder: string
  /** Every stored copy counts. */
  count: number
  contexts: HitContext[]
}

export interface ShareContents {
  hits: Hit[]
  turns: number
  subagents: number
  images: number
  /** Attachments that are missing, or that cannot be searched for secrets. A note stands in for each. */
  withheldAttachments: number
}

export interface ShareReview extends ShareContents {
  /** The turns that hold anything to share, with the start of each one's prompt. */
  choices: { turn: number; preview: string }[]
  /** Markdown, or the page's markup with its style sheet. Images have a `data-attachment` name and no source. */
  preview: { text: string; style?: string; isCut: boolean; media: NamedFile[] }
}

export interface SharedFile extends NamedFile, ShareContents {}
