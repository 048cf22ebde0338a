// Turns the mended entries into cards. A card keeps a short preview, and where to read the rest.
import { isGapNote } from '../api/context.ts'
import type { Block } from '../api/messages.ts'
import type { CardKind, CardState, Header, Turn } from '../api/types.ts'
import { attachmentsOf } from '../format/attachments.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, type EntryOf, isCall, isReplacement, messageOf, type Range, type Reply } from '../format/events.ts'
import { OVERHEAD_TOKENS, tokensOf, tokensOfBlock, tokensOfText } from '../format/tokens.ts'
import { dialectOf } from '../format/versions.ts'
import { rowOf } from '../format/write-event.ts'
import type { Sink } from '../mend/log-pass.ts'
import { isClaim, isReplayed, PromptQueue } from '../session/queue.ts'
import { hasFailed } from '../session/failure.ts'
import { hiddenBy } from '../session/surface.ts'
import { type CardDetails, type CardSource, DetailsWriter } from './card-details.ts'
import type { CardHead } from './card-heads.ts'
import { previewOf, previewOfArguments, previewOfBlocks, previewOfTool, previewOfTools } from './card-text.ts'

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
  private readonly dialect: Dialect
  private readonly calls = new Map<string, OpenCall>()
  private readonly queue = new PromptQueue<{ card: CardHead; isPrompt: boolean }>()
  /** The latest turn has neither a prompt nor a step so far. */
  private isTurnEmpty = false

  constructor({ version, createdAt }: Header) {
    this.facts = { lastTime: createdAt }
    this.dialect = dialectOf(version)
  }

  add(segment: Entry[]) {
    for (const entry of segment) {
      if (entry.kind === 'chunk' || entry.kind === 'step/end') continue
      const message = messageOf(entry)
      if (message) {
        this.cardOfSeq.set(entry.seq, this.cards.length)
        for (const { attachmentId } of attachmentsOf(message.content)) this.attachments.add(attachmentId)
      }
      this.addEntry(entry)
      if (isReplacement(entry)) this.hide(entry)
    }
  }

  private addEntry(entry: Entry): void {
    switch (entry.kind) {
      case 'user/message':
        return this.addUserMessage(entry)
      case 'system/message':
      case 'developer/message':
        return void this.addMessage(entry, 'system', entry.data.message.content, { label: entry.data.message.role })
      case 'assistant/message':
        return this.addReply(entry)
      case 'tool/call':
        return void Object.assign(this.calls.get(entry.data.callId) ?? {}, { source: this.sourceOf(entry) })
      case 'tool/result':
        return this.addResult(entry)
      case 'request/header':
        return this.addRequest(entry)
      case 'agent/inbox/spliced':
        return this.addSplice(entry)
      default:
        return this.addRecord(entry)
    }
  }

  private sourceOf(entry: Entry): CardSource {
    const { state, row } = entry
    return state === 'changed' || state === 'made'
      ? JSON.stringify(rowOf(entry, this.dialect))
      : { offset: row.offset, length: row.length }
  }

  private addCard(entry: Entry, kind: CardKind, shown: Shown, tokens = 0) {
    const { seq, time, state, row } = entry
    const { label, preview, messageId, callId, isError, call } = shown
    const source = this.sourceOf(entry)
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
    const card = {
      index,
      kind,
      state: 'record' as CardState,
      turn: this.turns.length,
      seq,
      tokens,
      hiddenBy: 0,
      line: row.line,
    }
    this.cards.push(card)
    return card
  }

  private addMessage(entry: Entry, kind: CardKind, blocks: Block[], shown: Omit<Shown, 'preview'> & Partial<Shown>) {
    const message = messageOf(entry)
    // DSH leaves an empty message out of the request, unless it is in the user's role.
    const isSent = blocks.length > 0 || message?.role === 'user' || kind === 'tool'
    const tokens = isSent ? tokensOf(blocks) + (kind === 'reasoning' ? 0 : OVERHEAD_TOKENS) : 0
    const { label, preview = previewOfBlocks(blocks), callId, isError, call } = shown
    const card = this.addCard(entry, kind, { label, preview, messageId: message?.id, callId, isError, call }, tokens)
    if (isSent) card.state = 'live'
    return card
  }

  private addUserMessage(entry: EntryOf<'user/message'>) {
    const { source, content } = entry.data
    const isHuman = source.kind === 'user'
    const kind = isHuman ? 'user' : this.dialect.isCheckpoint(source) ? 'compaction' : 'injected'
    const label = isHuman ? '' : typeof source.plugin === 'string' ? source.plugin : source.kind
    const preview = previewOfBlocks(content)
    this.addMessage(entry, kind, content, { label, preview })
    const turn = this.turns.at(-1)
    if (!isHuman || !turn || entry.op !== 'append') return
    // A slice would keep the whole prompt alive.
    turn.preview ||= structuredClone(preview)
    this.isTurnEmpty = false
  }

  private addReply(entry: Reply) {
    const { message, usage } = entry.data
    const shown = { label: message.source.model ?? '' }
    const reasoning = message.content.filter(({ type }) => type === 'reasoning')
    const said = message.content.filter(({ type }) => type !== 'reasoning' && type !== 'tool-call')
    if (reasoning.length) this.addMessage(entry, 'reasoning', reasoning, shown)
    if (said.length || message.content.length === 0) this.addMessage(entry, 'assistant', said, shown)
    for (const block of message.content.filter(isCall)) {
      const { id, name, arguments: args } = block
      const source = { arguments: args }
      this.calls.set(id, { name, preview: previewOfArguments(args, name), tokens: tokensOfBlock(block), source })
    }
    if (usage)
      this.facts.lastInputTokens = usage.inputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0)
  }

  private addResult(entry: EntryOf<'tool/result'>) {
    const { toolCallId, content, isError } = this.dialect.outputOf(entry.data.message)
    const call = this.calls.get(toolCallId)
    const output = previewOfBlocks(content)
    const card = this.addMessage(entry, 'tool', content, {
      label: call?.name ?? '',
      preview: call ? previewOfTool(call.preview, output) : output,
      callId: toolCallId,
      isError: hasFailed({ isError, content }) || undefined,
      call: call && sourceOfCall(toolCallId, call),
    })
    if (call) card.tokens += call.tokens + OVERHEAD_TOKENS
  }

  private addRequest(entry: EntryOf<'request/header'>) {
    const { config, system, tools } = entry.data.header
    const tokens = (system ? tokensOfText(system) : 0) + (tools ? tokensOfText(JSON.stringify(tools)) : 0)
    const previous = this.cards[this.facts.request ?? -1]
    if (previous) Object.assign(previous, { state: 'replaced', hiddenBy: this.cards.length })
    const card = this.addCard(
      entry,
      'request',
      { label: system ? 'system' : 'tools', preview: system ? previewOf(system) : previewOfTools(tools) },
      tokens,
    )
    card.state = 'live'
    Object.assign(this.facts, { request: card.index, model: config.model })
  }

  private addSplice(entry: EntryOf<'agent/inbox/spliced'>) {
    const { target, inserted } = entry.data
    const card =
      inserted[0] && this.addCard(entry, 'queue', { label: target, preview: previewOfBlocks(inserted[0].content) })
    if (!isReplayed(entry, this.dialect)) return
    if (card) card.state = 'queued'
    const items = card && inserted.map(({ source }) => ({ card, isPrompt: source.kind === 'user' }))
    for (const removed of this.queue.splice(entry.data, items)) {
      removed.card.state = isClaim(entry.data) ? 'record' : 'withdrawn'
      if (removed.isPrompt && isClaim(entry.data) && target === 'next-turn') this.isTurnEmpty = false
    }
  }

  private addRecord(entry: Entry): void {
    const { turns, facts } = this
    let [label, preview] = [entry.type, '']
    if (entry.kind === 'turn/start') {
      const { time, inherited } = entry
      this.isTurnEmpty = true
      turns.push({
        turn: turns.length + 1,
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
    } else if (entry.kind === 'step/start') {
      label = String(entry.data.step)
      this.isTurnEmpty = false
    } else if (entry.kind === 'session/title') preview = facts.title = entry.data.title
    else if (entry.kind === 'compaction/summary') preview = previewOfBlocks(entry.data.summary)
    else preview = JSON.stringify(entry.data)
    if (entry.kind === 'request/context') facts.contextWindow = entry.data.contextWindow
    if (entry.kind === 'turn/end' && label === 'completed' && this.isTurnEmpty) return this.endEmptyTurn(entry)
    const isError = (entry.kind === 'turn/end' && label === 'error') || undefined
    this.addCard(entry, PLAIN_KINDS[entry.kind] ?? 'event', { label, preview: previewOf(preview), isError })
  }

  /** The chat neither shows nor counts a turn that only carried an edit. Its records go with the turn before it. */
  private endEmptyTurn(end: Entry) {
    const { cards, turns } = this
    for (const card of cards.slice(turns.pop()?.firstCard ?? cards.length)) {
      card.turn = Math.min(card.turn, turns.length)
      if (card.kind === 'turn-start') card.kind = 'event'
    }
    this.isTurnEmpty = false
    this.addCard(end, 'event', { label: end.type, preview: '' })
  }

  private hide(replacement: Entry & { op: Range }) {
    const { id, source } = messageOf(replacement) ?? {}
    const state = isGapNote(id) || (source && this.dialect.isCheckpoint(source)) ? 'compacted' : 'replaced'
    const hidden = { state, hiddenBy: this.cardOfSeq.get(replacement.seq) ?? 0 }
    for (const seq of hiddenBy(replacement))
      for (const card of this.cardsOf(seq)) if (card.state === 'live') Object.assign(card, hidden)
    // A new version of one message belongs to that message's turn, whenever it was written.
    const { start, end } = replacement.op
    const [earlier] = state === 'replaced' && start === end ? this.cardsOf(start) : []
    for (const card of earlier ? this.cardsOf(replacement.seq) : []) card.turn = earlier?.turn ?? card.turn
  }

  cardsOf(seq: number) {
    const first = this.cardOfSeq.get(seq)
    return first === undefined ? [] : this.cards.slice(first, first + 2).filter((card) => card.seq === seq)
  }
}
