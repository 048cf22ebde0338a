// Turns the mended entries into cards. A card keeps a short preview, and where to read the rest.
import type { CardKind, CardState, Header, Turn } from '../api/types.ts'
import { attachmentsOf } from '../format/attachments.ts'
import type { Dialect } from '../format/dialect.ts'
import {
  type Block,
  type Entry,
  type EntryOf,
  isCall,
  isReplacement,
  messageOf,
  type Range,
  type Reply,
} from '../format/events.ts'
import { OVERHEAD_TOKENS, tokensOf, tokensOfBlock, tokensOfText } from '../format/tokens.ts'
import { dialectOf } from '../format/versions.ts'
import { rowOf } from '../format/write-event.ts'
import type { Sink } from '../mend/log-pass.ts'
import { type CardDetails, type CardSource, DetailsWriter } from './card-details.ts'
import type { CardHead } from './card-heads.ts'
import { previewOf, previewOfArguments, previewOfBlocks, previewOfTool } from './card-text.ts'

interface OpenCall {
  name: string
  preview: string
  tokens: number
  /** Its own row, or its arguments if it never started and so has none. */
  source: CardSource | { arguments: string }
}

type Shown = Omit<CardDetails, 'time' | 'repair' | 'sources'> & { call?: CardSource }

const PLAIN_KINDS: Partial<Record<Entry['kind'], CardKind>> = {
  'turn/start': 'turn-start',
  'turn/end': 'turn-end',
  'step/start': 'step',
  'compaction/start': 'compaction',
  'compaction/summary': 'compaction',
  'compaction/prune': 'compaction',
  'compaction/end': 'compaction',
}

const sourceOfCall = (callId: string, { name, source }: OpenCall) =>
  typeof source === 'object' && 'arguments' in source
    ? JSON.stringify({ type: 'tool/call', data: { callId, name, ...source } })
    : source

export class CardBuilder implements Sink {
  readonly forgets = true
  readonly cards: (CardHead & { line: number })[] = []
  readonly details = new DetailsWriter()
  readonly turns: Turn[] = []
  /** The first card of each message, by seq. A reply's reasoning and text cards are neighbours. */
  readonly cardOfSeq = new Map<number, number>()
  readonly attachments = new Set<string>()
  readonly facts: {
    title?: string
    model?: string
    contextWindow?: number
    lastInputTokens?: number
    request?: number
    lastTime: number
  }
  readonly #dialect: Dialect
  readonly #calls = new Map<string, OpenCall>()
  readonly #queues = { 'next-turn': [] as CardHead[], 'next-step': [] as CardHead[] }

  constructor({ version, createdAt }: Header) {
    this.facts = { lastTime: createdAt }
    this.#dialect = dialectOf(version)
  }

  add(segment: Entry[]) {
    for (const entry of segment) {
      if (entry.kind === 'chunk' || entry.kind === 'step/end') continue
      const message = messageOf(entry)
      if (message) {
        this.cardOfSeq.set(entry.seq, this.cards.length)
        for (const { attachmentId } of attachmentsOf(message.content)) this.attachments.add(attachmentId)
      }
      this.#addEntry(entry)
      if (isReplacement(entry)) this.#hide(entry)
    }
  }

  #addEntry(entry: Entry): void {
    switch (entry.kind) {
      case 'user/message':
        return this.#addUserMessage(entry)
      case 'system/message':
      case 'developer/message':
        return void this.#addMessage(entry, 'system', entry.data.message.content, { label: entry.data.message.role })
      case 'assistant/message':
        return this.#addReply(entry)
      case 'tool/call':
        return void Object.assign(this.#calls.get(entry.data.callId) ?? {}, { source: this.#sourceOf(entry) })
      case 'tool/result':
        return this.#addResult(entry)
      case 'request/header':
        return this.#addRequest(entry)
      case 'agent/inbox/spliced':
        return this.#addSplice(entry)
      default:
        return this.#addRecord(entry)
    }
  }

  #sourceOf(entry: Entry): CardSource {
    const { state, row } = entry
    return state === 'changed' || state === 'made'
      ? JSON.stringify(rowOf(entry, this.#dialect))
      : { offset: row.offset, length: row.length }
  }

  #addCard(entry: Entry, kind: CardKind, shown: Shown, tokens = 0) {
    const { seq, time, state, row } = entry
    const { label, preview, messageId, callId, isError, call } = shown
    const source = this.#sourceOf(entry)
    const repair = state === 'made' ? state : row.unverified ? 'unverified' : state === 'changed' ? state : undefined
    this.details.add({
      time,
      label,
      preview,
      messageId,
      callId,
      isError,
      repair,
      sources: call ? [call, source] : [source],
    })
    this.facts.lastTime = time
    const index = this.cards.length
    const card = { index, kind, state: 'record' as CardState, turn: this.turns.length, seq, tokens, line: row.line }
    this.cards.push(card)
    return card
  }

  #addMessage(entry: Entry, kind: CardKind, blocks: Block[], shown: Omit<Shown, 'preview'> & Partial<Shown>) {
    const message = messageOf(entry)
    // DSH leaves an empty message out of the request, unless it is in the user's role.
    const isSent = blocks.length > 0 || message?.role === 'user' || kind === 'tool'
    const tokens = isSent ? tokensOf(blocks) + (kind === 'reasoning' ? 0 : OVERHEAD_TOKENS) : 0
    const { label, preview = previewOfBlocks(blocks), callId, isError, call } = shown
    const card = this.#addCard(entry, kind, { label, preview, messageId: message?.id, callId, isError, call }, tokens)
    if (isSent) card.state = 'live'
    return card
  }

  #addUserMessage(entry: EntryOf<'user/message'>) {
    const { source, content } = entry.data
    const isHuman = source.kind === 'user'
    const kind = isHuman ? 'user' : this.#dialect.isCheckpoint(source) ? 'compaction' : 'injected'
    const label = isHuman ? '' : typeof source.plugin === 'string' ? source.plugin : source.kind
    const preview = previewOfBlocks(content)
    this.#addMessage(entry, kind, content, { label, preview })
    const turn = this.turns.at(-1)
    // A slice would keep the whole prompt alive.
    if (isHuman && turn && entry.op === 'append') turn.preview ||= structuredClone(preview)
  }

  #addReply(entry: Reply) {
    const { message, usage } = entry.data
    const shown = { label: message.source.model ?? '' }
    const reasoning = message.content.filter(({ type }) => type === 'reasoning')
    const said = message.content.filter(({ type }) => type !== 'reasoning' && type !== 'tool-call')
    if (reasoning.length) this.#addMessage(entry, 'reasoning', reasoning, shown)
    if (said.length || message.content.length === 0) this.#addMessage(entry, 'assistant', said, shown)
    for (const block of message.content.filter(isCall)) {
      const { id, name, arguments: args } = block
      const source = { arguments: args }
      this.#calls.set(id, { name, preview: previewOfArguments(args), tokens: tokensOfBlock(block), source })
    }
    if (usage)
      this.facts.lastInputTokens = usage.inputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0)
  }

  #addResult(entry: EntryOf<'tool/result'>) {
    const { toolCallId, content, isError } = this.#dialect.outputOf(entry.data.message)
    const call = this.#calls.get(toolCallId)
    const output = previewOfBlocks(content)
    const card = this.#addMessage(entry, 'tool', content, {
      label: call?.name ?? '',
      preview: call ? previewOfTool(call.preview, output) : output,
      callId: toolCallId,
      isError: isError === true || undefined,
      call: call && sourceOfCall(toolCallId, call),
    })
    if (call) card.tokens += call.tokens + OVERHEAD_TOKENS
  }

  #addRequest(entry: EntryOf<'request/header'>) {
    const { config, system, tools } = entry.data.header
    const tokens = (system ? tokensOfText(system) : 0) + (tools ? tokensOfText(JSON.stringify(tools)) : 0)
    const previous = this.cards[this.facts.request ?? -1]
    if (previous) previous.state = 'replaced'
    const card = this.#addCard(
      entry,
      'request',
      { label: config.model, preview: previewOf(system ?? config.provider) },
      tokens,
    )
    card.state = 'live'
    Object.assign(this.facts, { request: card.index, model: config.model })
  }

  #addSplice(entry: EntryOf<'agent/inbox/spliced'>) {
    const { target, start, removedCount = 0, inserted, outcome } = entry.data
    if (entry.inherited && inserted.length === 0) return
    const card =
      inserted[0] && this.#addCard(entry, 'queue', { label: target, preview: previewOfBlocks(inserted[0].content) })
    if (entry.inherited) return
    if (card) card.state = 'queued'
    for (const removed of this.#queues[target].splice(start, removedCount, ...inserted.map(() => card as CardHead))) {
      removed.state = outcome || inserted.length ? 'withdrawn' : 'record'
    }
  }

  #addRecord(entry: Entry) {
    const { turns, facts } = this
    let [label, preview] = [entry.type, '']
    if (entry.kind === 'turn/start') {
      const { time, inherited } = entry
      turns.push({
        turn: entry.data.turn,
        time,
        preview,
        reason: '',
        firstCard: this.cards.length,
        tokens: 0,
        inherited,
        damaged: false,
      })
    } else if (entry.kind === 'turn/end') {
      const { kind, error } = entry.data.reason as { kind: string; error?: { message?: unknown } }
      label = kind
      if (typeof error?.message === 'string') preview = error.message
      Object.assign(turns.at(-1) ?? {}, { reason: kind })
    } else if (entry.kind === 'step/start') label = String(entry.data.step)
    else if (entry.kind === 'session/title') preview = facts.title = entry.data.title
    else if (entry.kind === 'compaction/summary') preview = previewOfBlocks(entry.data.summary)
    else preview = JSON.stringify(entry.data)
    if (entry.kind === 'request/context') facts.contextWindow = entry.data.contextWindow
    const isError = (entry.kind === 'turn/end' && label === 'error') || undefined
    this.#addCard(entry, PLAIN_KINDS[entry.kind] ?? 'event', { label, preview: previewOf(preview), isError })
  }

  #hide(replacement: Entry & { op: Range }) {
    const source = messageOf(replacement)?.source
    const state = source && this.#dialect.isCheckpoint(source) ? 'compacted' : 'replaced'
    for (const seq of replacement.cites ?? [])
      for (const card of this.cardsOf(seq)) if (card.state === 'live') card.state = state
    // A new version of one message belongs to that message's turn, whenever it was written.
    const { start, end } = replacement.op
    const [hidden] = state === 'replaced' && start === end ? this.cardsOf(start) : []
    for (const card of hidden ? this.cardsOf(replacement.seq) : []) card.turn = hidden?.turn ?? card.turn
  }

  cardsOf(seq: number) {
    const first = this.cardOfSeq.get(seq)
    return first === undefined ? [] : this.cards.slice(first, first + 2).filter((card) => card.seq === seq)
  }
}
