// What freeing context, its chart and undoing a compaction take and give.
import { type CardEdit, keyOf } from './edits.ts'
import type { Card, TokenGroup } from './types.ts'

/** These cuts change only results, which a session takes in place, and none takes a text that cannot be had again. */
export const SAFE_REASONS = ['outdated', 'repeated', 'failed', 'large'] as const
/** `arguments` lie in replies, so cutting them needs a branch. `unsure` output may be the only copy. */
export const CUT_REASONS = [...SAFE_REASONS, 'arguments', 'unsure'] as const
export type CutReason = (typeof CUT_REASONS)[number]

export const isSafe = (reason: CutReason) => SAFE_REASONS.some((safe) => safe === reason)

/** One shortening of a tool card. A card can have two: of its result, and of its arguments. */
export interface Cut {
  reason: CutReason
  card: Card
  edit: CardEdit
  savedTokens: number
  /** The size of this card and all after it. The provider's cache ends at the first card that changes. */
  tokensOnward: number
}

export const editsOf = (cuts: readonly Cut[]): CardEdit[] =>
  Array.from(Map.groupBy(cuts, ({ edit }) => keyOf(edit)).values(), (ofCard) =>
    ofCard
      .map(({ edit }) => edit)
      .reduce((first, second) => ({ ...first, patch: { ...first.patch, ...second.patch } })),
  )

export function effectOf(cuts: readonly Cut[]) {
  const savedTokens = cuts.reduce((sum, cut) => sum + cut.savedTokens, 0)
  const changedFrom = cuts.reduce((most, cut) => Math.max(most, cut.tokensOnward), 0)
  return { savedTokens, uncachedTokens: changedFrom - savedTokens }
}

/** The context as a turn left it. The last one, which has no turn, is the context as it is now. */
export interface ContextSize {
  turn?: number
  tokens: Record<TokenGroup, number>
  /** How many compactions have run since the size before. */
  compactions: number
}

export interface Compaction {
  /** The message that stands in for the rest. */
  summary: Card
  hiddenCards: number
  hiddenTokens: number
}

export interface CompactedCards {
  summary: Card
  /** In the model's order. A reply and the results of its calls are one group, because they come back together. */
  groups: Card[][]
}

/** What to bring back into the context, by message ids. */
export interface Restoration {
  /** The summaries of the compactions that are undone wholly. */
  summaryIds: string[]
  /** Messages that come back beside the summary that hid them. */
  messageIds: string[]
}

/** The other cards of this kind are a compaction's records, which the model never sees. */
export const isSummary = ({ kind, tokens }: Pick<Card, 'kind' | 'tokens'>) => kind === 'compaction' && tokens > 0

/** Starts the id of a note that stands for a compacted stretch, ahead of the cards that were brought back. */
export const GAP_NOTE_PREFIX = 'message-forge-gap-'
export const isGapNote = (messageId = '') => messageId.startsWith(GAP_NOTE_PREFIX)
