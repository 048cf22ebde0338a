// What sharing takes and gives. Everything here survives structured cloning.
import type { Language } from './language.ts'
import type { NamedFile } from './types.ts'

export type ShareFormat = 'html' | 'md' | 'zip'
// prettier-ignore
export const SECRET_KINDS = ['term', 'private-key', 'key', 'token', 'password', 'setting', 'random', 'workspace', 'home'] as const
export type SecretKind = (typeof SECRET_KINDS)[number]
export const isPath = (kind: SecretKind) => kind === 'workspace' || kind === 'home'

export const PLACEHOLDER = /\[(?:masked-[a-z-]+-\d+|(?:workspace|home)(?:-\d+)?)\]/g

/** Stands for the sender's working directory in a shared log's header, where DSH requires an absolute path. */
export const SHARED_CWD = '/[workspace]'
export const SHARED_ID_PREFIX = 'session-shared-'

export interface ShareOptions {
  format: ShareFormat
  /** Of the page's own labels. */
  language: Language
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
  /** As the chat counts it. 0 outside any turn of the main log. */
  turn: number
  /** As the export has it, with other values masked. */
  before: string
  match: string
  after: string
}

/** One value, and where the export would hold it. */
export interface Hit {
  value: string
  kind: SecretKind
  placeholder: string
  /** The name of the rule that found it. */
  rule: string
  /** Its name or its shape says that it is a secret. Any other hit is doubtful. */
  isSure: boolean
  /** It is masked everywhere. An ordinary word is masked only where a rule found it. */
  spreads: boolean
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
  /** The turns that hold anything to share, with the start of each one's prompt and its number in the chat. */
  choices: { turn: number; turnNumber: number; preview: string }[]
  /** One page of the Markdown, or of the page's markup with its style sheet. Images have a `data-attachment` name and no source. */
  preview: { text: string; style?: string; page: number; pages: number; media: NamedFile[] }
}

export interface SharedFile extends NamedFile, ShareContents {}
