// Places each message on the surface, and makes replacements and compactions name exactly what they hide.
import {
  type Entry,
  type EntryOf,
  isReplacement,
  markChanged,
  markRenumbered,
  messageOf,
  textBlock,
} from '../format/events.ts'
import { OVERHEAD_TOKENS, TokenCount } from '../format/tokens.ts'
import { sameJson } from '../json.ts'
import { RestartPass } from '../pass-hints.ts'
import { textOf } from '../session/text.ts'
import { LOST_SUMMARY } from './compactions.ts'
import type { Context } from './context.ts'
import { type Node, Placement, type Places } from './placement.ts'

type Claim = EntryOf<'compaction/summary'> | EntryOf<'compaction/prune'>

const CLOSER_ID = /^(interrupted|forked)-tool-result-(.*)-(0|[1-9]\d*)$/s

export class Replacements {
  readonly surface: Placement
  private readonly tokens = new TokenCount()
  private readonly context: Context
  /** What a summary or a prune announced, for the replacement right after it. */
  private announced?: { claim: Claim; replacement: Entry; places: Places | undefined }
  private isSummaryDropped = false
  private hasSeenGap = false
  /** The upgrade to v4 takes the wrapper off each tool result, and leaves the claims that counted it as they were. */
  private unwrappedResults = 0

  constructor(context: Context) {
    this.context = context
    this.surface = new Placement(context)
  }

  /** Whether the claims so far take DSH's count of tokens below zero. */
  get isOverclaimed() {
    return this.tokens.total + this.unwrappedResults * OVERHEAD_TOKENS < 0
  }

  /** What `entry` hides. Call while its references are still origins. `dropped` means that it has no place left. */
  resolve(entry: Entry, next: Entry | undefined): Places | 'dropped' | undefined {
    this.hasSeenGap ||= entry.gap !== undefined
    if (entry.kind === 'compaction/summary' || entry.kind === 'compaction/prune') return this.resolveClaim(entry, next)
    if (entry.kind === 'compaction/end' && this.isSummaryDropped) {
      entry.data.error ??= LOST_SUMMARY
      markChanged(entry)
      this.isSummaryDropped = false
    }
    if (!isReplacement(entry)) return undefined
    const places =
      this.announced?.replacement === entry
        ? this.announced.places
        : this.surface.find(entry.op, entry.cites ?? [], entry)
    if (!places?.isExact) this.context.fixed('replacement', entry)
    if (places) return places
    if (entry.kind === 'tool/result') return 'dropped'
    this.surface.displaced.add(entry.origin)
    Object.assign(entry, { op: 'append', cites: undefined })
    return undefined
  }

  /** Call once `entry` is numbered and its references are mapped. */
  place(entry: Entry, places: Places | undefined) {
    const hidden = places && this.surface.nodesOf(places)
    if (hidden) this.name(entry, hidden)
    const message = messageOf(entry)
    if (!message) return
    this.checkHead(entry)
    if (hidden) this.surface.vacate(hidden)
    if (entry.kind === 'tool/result') {
      if (hidden?.[0]) this.repeatResult(entry, hidden[0])
      else this.nameCloser(entry)
      if (message.role === 'tool') this.unwrappedResults++
    }
    const { id } = messageOf(entry) ?? message
    if (this.surface.hasId(id)) this.context.fixed('message-id', entry, {}, id)
    if (!id || this.surface.hasId(id)) message.id = this.context.makeId('message', entry)
    const { price } = this.surface.put(entry, message)
    const claim = this.announced?.replacement === entry ? this.announced.claim : undefined
    if (hidden) this.tokens.replace(price, claim?.data.shadowedTokenCount)
    else this.tokens.append(price)
  }

  private resolveClaim(claim: Claim, next: Entry | undefined) {
    const { shadowedRange, shadowedSeqs } = claim.data
    const replacement = next && isReplacement(next) ? next : undefined
    const own = this.surface.find(shadowedRange, shadowedSeqs, replacement ?? claim)
    const replaced = replacement && this.surface.find(replacement.op, replacement.cites ?? [], replacement)
    const places = replaced?.isExact ? replaced : own?.isExact ? { ...own, isExact: false } : (replaced ?? own)
    if (replacement) this.announced = { claim, replacement, places }
    const hidden = places && this.surface.nodesOf(places)
    const origins = hidden?.flatMap(({ origin }) => (origin < 0 ? [] : [origin]))
    const isExact = own?.isExact === true && sameJson(origins, shadowedSeqs)
    if (!isExact) this.context.fixed('replacement', claim)
    this.lowerClaim(claim, hidden ?? [], isExact)
    this.isSummaryDropped ||= !places && claim.kind === 'compaction/summary'
    return places ?? 'dropped'
  }

  /** A claim stands as stored, unless its messages have changed or the claims of this log are too much for DSH. */
  private lowerClaim(claim: Claim, hidden: Node[], isExact: boolean) {
    const isUntouched = isExact && !hidden.some(({ isAltered }) => isAltered)
    if (isUntouched && !this.context.passHints.overclaimed) return
    const limit = this.tokens.limitFor(hidden.reduce((sum, { price }) => sum + price, 0))
    const { shadowedTokenCount: claimed } = claim.data
    if (claimed <= limit) return
    if (this.context.passHints.overclaimed) this.context.report('token-claim', claim, { expected: limit, got: claimed })
    claim.data.shadowedTokenCount = limit
    markChanged(claim)
  }

  private name(entry: Entry, hidden: Node[]) {
    const seqs = hidden.map(({ seq }) => seq)
    const range = { start: seqs[0] ?? 0, end: seqs.at(-1) ?? 0 }
    if (entry.kind === 'compaction/summary' || entry.kind === 'compaction/prune') {
      if (!sameJson(seqs, entry.data.shadowedSeqs)) markRenumbered(entry)
      Object.assign(entry.data, { shadowedRange: range, shadowedSeqs: seqs })
      return
    }
    const cites = [...new Set([...(entry.cites ?? []), ...seqs])]
    if (cites.length !== entry.cites?.length) markRenumbered(entry)
    Object.assign(entry, { op: { ...range, hidden: seqs }, cites })
  }

  private checkHead(entry: Entry) {
    const { dialect, passHints } = this.context
    if (!dialect.hasSystemMessages || this.surface.head || passHints.systemHead) return
    const isHeadLate = entry.kind === 'system/message' && this.surface.nodes.length > 0
    const isHeadLost = entry.kind !== 'system/message' && this.surface.nodes.length === 0 && this.hasSeenGap
    if (isHeadLate || isHeadLost) throw new RestartPass({ systemHead: true })
  }

  /** A replacement may differ from the result it replaces in nothing but the output. */
  private repeatResult(entry: EntryOf<'tool/result'>, { id, result }: Node) {
    if (!result) return
    const { data } = entry
    const { turn, step, error, callId, isError, hasMeta } = result
    const output = this.context.dialect.outputOf(data.message)
    if (
      data.message.id === id &&
      data.turn === turn &&
      data.step === step &&
      output.toolCallId === callId &&
      output.isError === isError &&
      (hasMeta || data.meta === undefined) &&
      sameJson(data.error, error)
    )
      return
    this.context.fixed('replacement', entry)
    Object.assign(data, { turn, step, error })
    if (!hasMeta) delete data.meta
    data.message.id = id
    data.message.source.callId = output.toolCallId = callId
    output.isError = isError
  }

  private keepOneText(closer: EntryOf<'tool/result'>) {
    const { message } = closer.data
    if (message.content.length === 1 && message.content[0]?.type === 'text') return
    this.context.fixed('invalid-field', closer, { field: 'content' }, message.content)
    message.content = [textBlock(textOf(message.content, ''))]
  }

  /** DSH knows its closers by their ids. One for a call that never started ends in its own seq: a fork's always, a crash's before v3. */
  private nameCloser(entry: EntryOf<'tool/result'>) {
    const { message, error } = entry.data
    if (entry.state !== 'made' && error?.code !== 'TOOL_NOT_STARTED') return
    const [, stored, callId, seq] = CLOSER_ID.exec(message.id) ?? []
    const { dialect } = this.context
    const isFromFork = stored === 'forked' && dialect.hasForkClosers
    const isMisshapen = isFromFork && entry.cites !== undefined
    if (isFromFork && !isMisshapen) this.keepOneText(entry)
    const hasMoved = isFromFork ? Number(seq) !== entry.seq : dialect.closed && entry.seq !== entry.origin
    if (callId === message.source.callId && !hasMoved && !isMisshapen) return
    const wasWrong = callId === undefined || (isFromFork && (isMisshapen || Number(seq) !== entry.origin))
    if (wasWrong && entry.state !== 'made') this.context.report('message-id', entry)
    const prefix = isMisshapen ? 'interrupted' : (stored ?? 'interrupted')
    message.id = `${prefix}-tool-result-${message.source.callId ?? ''}-${entry.seq}`
    markChanged(entry)
  }
}
