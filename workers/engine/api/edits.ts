// Edits and drafts as they are stored and sent. They name messages by id, because seqs change when a log is upgraded.
import { isBlank } from './messages.ts'
import { patternOf } from './search.ts'
import type { Attachment, Card, CardKind, Refusal } from './types.ts'

/** DSH writes the system prompt and the tool list afresh for each request, so their cards are not among these. */
export const EDITABLE_KINDS = ['user', 'injected', 'compaction', 'assistant', 'reasoning', 'tool'] as const
export type EditableKind = (typeof EDITABLE_KINDS)[number]

export const USAGE_COUNTS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'reasoningTokens'] as const
export type TokenUsage = Record<string, number>

/** All that can be edited on a card. Each kind has only some of the optional fields. */
export interface CardContent {
  /** One for each text block, and never none. For a tool card, its result. */
  texts: string[]
  attachments: Attachment[]
  provider?: string
  model?: string
  usage?: TokenUsage
  name?: string
  arguments?: string
  isError?: boolean
}

/** The fields that differ from the log. */
export interface Patch extends Partial<Omit<CardContent, 'attachments'>> {
  /** Attachment ids. */
  dropped?: string[]
}

export interface Target {
  kind: EditableKind
  /** For a tool card, the id of its result. */
  messageId: string
  callId?: string
}

export interface CardEdit extends Target {
  /** A fingerprint of the content that `patch` was written against. */
  base?: string
  patch?: Patch
  /** Wins over `patch`, which is kept for when the card is included again. */
  excluded?: boolean
}

export interface Substitution {
  find: string
  replacement: string
  matchCase: boolean
}

/** Carries a find and replace to the text that is on no live card: compacted turns, titles, tool records. */
export interface Scrub extends Substitution {
  /** The keys of cards that were reset afterwards. */
  spared: string[]
}

export interface DraftCall {
  name: string
  arguments: string
  result: string
  isError: boolean
}

/** One turn: the prompt, the reasoning, the calls with their results, and the reply. Empty texts are left out. */
export interface DraftTurn {
  prompt: string
  reasoning: string
  calls: DraftCall[]
  reply: string
}

/** Applied whole or not at all. */
export interface Batch {
  edits: CardEdit[]
  scrubs: Scrub[]
  drafts: DraftTurn[]
}

/** The fingerprints of a message that was replaced in place. It holds no text, so a secret is not copied anywhere else. */
export interface Swap extends Target {
  before: string
  after: string
}

export type BranchReason = 'exclusion' | 'reply' | 'call' | 'flag' | 'injected' | 'history' | 'upload'

export interface CardForecast {
  key: string
  /** Among the cards of the context. If the card has left it, this is -1 and `card` is missing. */
  place: number
  card?: Card
  state: 'edited' | 'excluded'
  tokens: number
  preview: string
  /** Why it cannot be applied as it is. */
  problem?: Refusal
}

export type CardEffect = Pick<CardForecast, 'state' | 'tokens' | 'preview' | 'problem'>

export const EXCLUDED: CardEffect = { state: 'excluded', tokens: 0, preview: '' }

/** What a batch would do to the next request. */
export interface Forecast {
  /** In the model's order. Includes reasoning that goes because the rest of its reply does. */
  cards: CardForecast[]
  contextCards: number
  tokensBefore: number
  tokensAfter: number
  /** What the provider must read again, because its cache ends at the first changed card. */
  uncachedTokens: number
}

export const keyOf = ({ kind, messageId }: { kind: CardKind; messageId?: string }) => `${kind}:${messageId ?? ''}`

export function targetOf({ kind, state, messageId, callId }: Card): Target | undefined {
  const editable = EDITABLE_KINDS.find((other) => other === kind)
  return editable && state === 'live' && messageId
    ? { kind: editable, messageId, ...(callId && { callId }) }
    : undefined
}

export function patched(content: CardContent, { dropped = [], ...fields }: Patch = {}): CardContent {
  const attachments = content.attachments.filter(({ attachmentId }) => !dropped.includes(attachmentId))
  return { ...content, ...fields, attachments }
}

function branchReasonOf({ kind, messageId, excluded, patch = {} }: CardEdit): BranchReason | undefined {
  if (excluded) return 'exclusion'
  if (kind === 'assistant' || kind === 'reasoning') return 'reply'
  // Plugins read their own messages back, and would count a replacement as a second one.
  if (kind === 'injected' || kind === 'compaction') return 'injected'
  if (patch.name !== undefined || patch.arguments !== undefined) return 'call'
  // DSH lets the result that a fork gave an open call be replaced only in a way that leaves us no mark.
  if (messageId.startsWith('forked-tool-result-')) return 'call'
  return patch.isError === undefined ? undefined : 'flag'
}

/** Why a live session cannot take the batch in place. Empty if it can. */
export function branchReasons({ edits, scrubs }: Pick<Batch, 'edits' | 'scrubs'>): BranchReason[] {
  if (scrubs.length && !edits.length) return ['history']
  return [...new Set(edits.flatMap((edit) => branchReasonOf(edit) ?? []))]
}

export function substitute({ find, replacement, matchCase }: Substitution) {
  const pattern = new RegExp(patternOf(find), matchCase ? 'gu' : 'giu')
  return (text: string) => text.replace(pattern, () => replacement)
}

/** Providers take only an object as a call's arguments. Gives the parser's complaint, if there is one. */
export function argumentsFault(text: string) {
  try {
    const parsed: unknown = JSON.parse(text)
    return typeof parsed === 'object' && parsed && !Array.isArray(parsed) ? undefined : 'expected { … }'
  } catch (error) {
    return (error as SyntaxError).message
  }
}

export function callProblem({ name, arguments: args }: Pick<Patch, 'name' | 'arguments'>): Refusal | undefined {
  if (name !== undefined && !/^[\w-]{1,128}$/.test(name)) return { code: 'edit-tool-name', params: {} }
  const reason = args === undefined ? undefined : argumentsFault(args)
  return reason ? { code: 'edit-arguments', params: { reason } } : undefined
}

export function draftProblem({ reply, calls }: DraftTurn): Refusal | undefined {
  if (!calls.length && isBlank(reply)) return { code: 'draft-empty', params: {} }
  const callProblems = calls.map<Refusal | undefined>(
    (call) => callProblem(call) ?? (isBlank(call.result) ? { code: 'draft-result', params: {} } : undefined),
  )
  return callProblems.find(Boolean)
}
