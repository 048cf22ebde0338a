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
import { headAt, HeadList } from './card-heads.ts'
import { previewOf, previewOfArguments, previewOfBlocks, previewOfTool, previewOfTools } from './card-text.ts'

interface OpenCall {
  name: string
  preview: string
  tokens: number
  /** Its own row, or its arguments if it never started and so has none. */
  source: CardSource | { arguments: string }
}

type Shown = Omit<CardDetails, 'time' | 'repair' | 'sources'> & { call?: CardSource; callTokens?: number }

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
  readonly heads = new HeadList()
  /** The line of the log that each card comes from. */
  readonly lines: number[] = []
  readonly details = new DetailsWriter()
  readonly turns: Turn[] = []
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
  /** Each is frozen, so that a saved pass need not copy it. */
  private readonly calls = new Map<string, OpenCall>()
  private readonly queue = new PromptQueue<{ card: number; isPrompt: boolean }>()
  /** The latest turn has neither a prompt nor a step so far. */
  private isTurnEmpty = false

  constructor({ version, createdAt }: Header) {
    this.facts = { lastTime: createdAt }
    this.dialect = dialectOf(version)
  }

  add(segment: Entry[]) {
    for (const entry of segment) {
      if (entry.kind === 'chunk' || entry.kind === 'step/end') continue
      for (const { attachmentId } of attachmentsOf(messageOf(entry)?.content ?? [])) this.attachments.add(attachmentId)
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
        return this.addMessage(entry, 'system', entry.data.message.content, { label: entry.data.message.role })
      case 'assistant/message':
        return this.addReply(entry)
      case 'tool/call':
        return this.addCall(entry)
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

  /** Returns the card's index. */
  private addCard(entry: Entry, kind: CardKind, shown: Shown, cardState: CardState = 'record', tokens = 0) {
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
    const index = this.lines.push(row.line) - 1
    this.heads.add({ index, kind, state: cardState, turn: this.turns.length, seq, tokens, hiddenBy: 0 })
    return index
  }

  private addMessage(entry: Entry, kind: CardKind, blocks: Block[], shown: Omit<Shown, 'preview'> & Partial<Shown>) {
    const message = messageOf(entry)
    // DSH leaves an empty message out of the request, unless it is in the user's role.
    const isSent = blocks.length > 0 || message?.role === 'user' || kind === 'tool'
    const { label, preview = previewOfBlocks(blocks), callId, isError, call, callTokens = 0 } = shown
    const tokens = isSent ? tokensOf(blocks) + (kind === 'reasoning' ? 0 : OVERHEAD_TOKENS) + callTokens : 0
    const all = { label, preview, messageId: message?.id, callId, isError, call }
    this.addCard(entry, kind, all, isSent ? 'live' : 'record', tokens)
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
      const [preview, source] = [previewOfArguments(args, name), { arguments: args }]
      this.calls.set(id, Object.freeze({ name, preview, tokens: tokensOfBlock(block), source }))
    }
    if (usage)
      this.facts.lastInputTokens = usage.inputTokens + (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0)
  }

  private addCall(entry: EntryOf<'tool/call'>) {
    const call = this.calls.get(entry.data.callId)
    if (call) this.calls.set(entry.data.callId, Object.freeze({ ...call, source: this.sourceOf(entry) }))
  }

  private addResult(entry: EntryOf<'tool/result'>) {
    const { toolCallId, content, isError } = this.dialect.outputOf(entry.data.message)
    const call = this.calls.get(toolCallId)
    const output = previewOfBlocks(content)
    this.addMessage(entry, 'tool', content, {
      label: call?.name ?? '',
      preview: call ? previewOfTool(call.preview, output) : output,
      callId: toolCallId,
      isError: hasFailed({ isError, content }) || undefined,
      call: call && sourceOfCall(toolCallId, call),
      callTokens: call && call.tokens + OVERHEAD_TOKENS,
    })
  }

  private addRequest(entry: EntryOf<'request/header'>) {
    const { config, system, tools } = entry.data.header
    const tokens = (system ? tokensOfText(system) : 0) + (tools ? tokensOfText(JSON.stringify(tools)) : 0)
    const shown = { label: system ? 'system' : 'tools', preview: system ? previewOf(system) : previewOfTools(tools) }
    const card = this.addCard(entry, 'request', shown, 'live', tokens)
    if (this.facts.request !== undefined) this.heads.change(this.facts.request, { state: 'replaced', hiddenBy: card })
    Object.assign(this.facts, { request: card, model: config.model })
  }

  private addSplice(entry: EntryOf<'agent/inbox/spliced'>) {
    const { target, inserted } = entry.data
    const [card, isQueued] = [this.heads.length, isReplayed(entry, this.dialect)]
    const shown = inserted[0] && { label: target, preview: previewOfBlocks(inserted[0].content) }
    if (shown) this.addCard(entry, 'queue', shown, isQueued ? 'queued' : 'record')
    if (!isQueued) return
    const items = inserted.map(({ source }) => ({ card, isPrompt: source.kind === 'user' }))
    for (const removed of this.queue.splice(entry.data, items)) {
      this.heads.change(removed.card, { state: isClaim(entry.data) ? 'record' : 'withdrawn' })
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
        firstCard: this.heads.length,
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
    const { heads, turns } = this
    for (let index = turns.pop()?.firstCard ?? heads.length; index < heads.length; index++) {
      const { turn, kind } = headAt(heads, index)
      heads.change(index, { turn: Math.min(turn, turns.length), kind: kind === 'turn-start' ? 'event' : kind })
    }
    this.isTurnEmpty = false
    this.addCard(end, 'event', { label: end.type, preview: '' })
  }

  private hide(replacement: Entry & { op: Range }) {
    const { id, source } = messageOf(replacement) ?? {}
    const state = isGapNote(id) || (source && this.dialect.isCheckpoint(source)) ? 'compacted' : 'replaced'
    const { heads } = this
    const hidden = { state, hiddenBy: heads.firstFrom(replacement.seq) } as const
    for (const seq of hiddenBy(replacement))
      for (const card of heads.ofSeq(seq)) if (card.state === 'live') heads.change(card.index, hidden)
    // A new version of one message belongs to that message's turn, whenever it was written.
    const { start, end } = replacement.op
    const [earlier] = state === 'replaced' && start === end ? heads.ofSeq(start) : []
    if (earlier) for (const { index } of heads.ofSeq(replacement.seq)) heads.change(index, { turn: earlier.turn })
  }
}
