// Puts every entry inside the turn and step it needs, numbers those from 1, and cuts the log into segments.
// A segment ends with a step, so that later stages can see and change all of that step at once.
// A wrong turn or step number is taken for a slip, unless events are missing before it: then the start was lost.
import {
  type Entry,
  type EntryOf,
  isPrompt,
  isReplacement,
  makeEntry,
  markRenumbered,
  type Range,
  type Step,
} from '../format/events.ts'
import { isObject } from '../json.ts'
import { isClaim } from '../session/queue.ts'
import type { Context } from './context.ts'
import { FirstStep } from './first-step.ts'

/** Entries between steps are held back, because a later one may show that the turn's end came too early. */
const MAX_WAITING = 1000

/** Takes the segments of a log, in order. */
export interface Sink {
  add(segment: Entry[]): void
}

interface Scope {
  number: number
  /** The number that the input gave it; 0 while unknown. */
  stored: number
}
interface Turn extends Scope {
  steps: number
}

export class Nesting {
  private readonly context: Context
  private readonly sink: Sink
  private readonly firstStep: FirstStep
  private segment: Entry[] = []
  private turn?: Turn
  private step?: Scope & { hasReply: boolean }
  /** The latest turn that ended, and its end. */
  private ended?: { turn: Turn; end: Entry }
  private last?: Entry
  /** The latest missing seqs. It is cleared once an entry shows which turn and step the log is in after them. */
  private gap?: Range
  private system = ''

  constructor(context: Context, sink: Sink) {
    this.context = context
    this.sink = sink
    this.firstStep = new FirstStep(context)
  }

  push(entry: Entry) {
    this.gap = entry.gap ?? this.gap
    if (!this.firstStep.holds(entry)) this.place(entry)
    this.last = entry
    if (!this.step && this.segment.length > MAX_WAITING && !entry.kind.startsWith('compaction/')) this.flush()
  }

  finish() {
    const last = this.last
    if (!last) return
    this.context.isClosing = true
    this.gap = undefined
    if (this.turn) this.context.report('open-turn', last)
    if (this.firstStep.isHolding) this.enterStep(last, { turn: 0, step: 0 })
    this.closeTurn(last)
    this.flush()
  }

  private place(entry: Entry): void {
    switch (entry.kind) {
      case 'turn/start':
        this.closeTurn(entry, this.isEarlyRestart(entry.data.turn))
        return this.openTurn(entry, entry.data.turn)
      case 'turn/end':
        return this.turn ? this.endTurn(entry, this.turn) : this.context.report('not-opened', entry)
      case 'step/start':
        this.enterTurn(entry, entry.data)
        return this.openStep(entry, entry.data.step)
      case 'step/end':
        return this.step ? this.endStep(entry) : this.context.report('not-opened', entry)
      case 'tool/result':
        return isReplacement(entry) ? this.placeInTurn(entry) : this.placeInStep(entry, entry.data)
      case 'chunk':
      case 'assistant/message':
      case 'assistant/attempt':
      case 'system/message':
      case 'developer/message':
      case 'tool/call':
        return this.placeInStep(entry, entry.data)
      case 'request/header':
        return this.placeHeader(entry)
      case 'request/context':
      case 'sub-call/start':
      case 'sub-call/end':
        return this.placeInTurn(entry)
      case 'llm/retry':
      case 'llm/retry-started':
        return this.placeInStep(entry, entry.data, !this.step && !this.gap && Boolean(this.turn?.steps))
      case 'user/message':
        if (this.gap && entry.op === 'append' && isPrompt(entry)) this.enterLostTurn(entry)
        return this.emit(entry)
      case 'agent/inbox/spliced':
        if (this.gap) this.closeBeforeClaim(entry)
        return this.emit(entry)
      case 'other':
        if (!entry.rest && this.turn && isObject(entry.data) && entry.data.turn === this.turn.stored) {
          this.setTurn(entry, entry.data, this.turn.number)
        }
        return this.emit(entry)
      default:
        return this.emit(entry)
    }
  }

  /** Early builds began the next turn after a crash without ending the last, and DSH's migration allows for it. */
  private isEarlyRestart(turn: number) {
    const last = this.last
    const followsPrompt =
      last?.kind === 'agent/inbox/spliced' && last.data.target === 'next-turn' && last.data.inserted.length > 0
    return this.context.dialect.hasChunkEvents && followsPrompt && turn === (this.turn?.stored ?? 0) + 1
  }

  private placeInStep(entry: Entry, at: Step, mayFollowStep = false) {
    if (!mayFollowStep) this.enterStep(entry, at)
    if (this.step && (entry.kind === 'chunk' || entry.kind === 'assistant/message')) this.step.hasReply = true
    this.setNumbers(entry, at)
    this.emit(entry)
    this.gap = undefined
  }

  /** The upgrade turns a changed system prompt into a message, and that needs a step. */
  private placeHeader(entry: EntryOf<'request/header'>) {
    const { system = '' } = entry.data.header
    if (system !== this.system) this.enterStep(entry, { turn: 0, step: 0 })
    this.system = system
    this.placeInTurn(entry)
  }

  /** An entry between turns that needs one goes into the turn before if it can, and otherwise into a new one. */
  private placeInTurn(entry: Entry): void {
    if (!this.turn && this.gap) this.enterTurn(entry, { turn: 0, step: 0 })
    if (this.turn) return this.emit(entry)
    this.context.report('outside-turn', entry)
    const moving = this.segment.at(-1)?.kind === 'compaction/prune' ? [...this.segment.splice(-1), entry] : [entry]
    const end = this.movableEnd()
    if (end >= 0) return void this.segment.splice(end, 0, ...moving)
    const turn = this.makeTurn(entry, 0)
    this.segment.push(...moving)
    this.endTurn(makeEntry('turn/end', { turn: turn.number, reason: { kind: 'completed' } }, entry), turn)
  }

  /** Where the last turn's end stands, if nothing since then depends on the turn being over. */
  private movableEnd() {
    const at = this.ended ? this.segment.lastIndexOf(this.ended.end) : -1
    const isFixed = ({ op, kind }: Entry) =>
      op !== undefined || kind === 'session/end-seed' || kind.startsWith('compaction/')
    return at < 0 || this.segment.slice(at).some(isFixed) ? -1 : at
  }

  /** A prompt right after a gap belongs to a turn or a step whose start was lost. */
  private enterLostTurn(prompt: Entry) {
    if (this.step?.hasReply) this.closeTurn(prompt)
    this.enterStep(prompt, { turn: 0, step: 0 })
  }

  /** A prompt leaves the queue before its step begins, so what was open before a gap has ended in it. */
  private closeBeforeClaim(splice: EntryOf<'agent/inbox/spliced'>) {
    const { target, removedCount } = splice.data
    if (!removedCount || !isClaim(splice.data)) return
    if (target === 'next-step') this.closeStep(splice)
    else if (this.turn?.steps) this.closeTurn(splice)
  }

  /** Makes sure that the turn which the entry names is open: the current one, the one that just ended, or a new one. */
  private enterTurn(entry: Entry, { turn: stored, step }: Step) {
    const turn = this.turn
    if (turn) {
      const hasMovedOn = this.gap ?? (entry.kind === 'step/start' && step === 1 && turn.steps > 0)
      if (!stored || !turn.stored || stored === turn.stored || !hasMovedOn) return void (turn.stored ||= stored)
      this.closeTurn(entry)
    }
    const end = stored && stored === this.ended?.turn.stored ? this.movableEnd() : -1
    if (end >= 0) {
      this.context.report('early-turn-end', entry, {}, this.segment.splice(end, 1)[0]?.data)
      this.turn = this.ended?.turn
    } else {
      if (!this.context.isClosing) this.context.report('not-opened', entry)
      this.makeTurn(entry, stored)
    }
  }

  private enterStep(entry: Entry, at: Step) {
    this.enterTurn(entry, at)
    const step = this.step
    // Without a gap, a wrong number on a tool event is a slip: its call is in this step.
    const mayMoveOn = this.gap ?? (step?.hasReply && !entry.kind.startsWith('tool/'))
    if (step && (!at.step || !step.stored || at.step === step.stored || !mayMoveOn))
      return void (step.stored ||= at.step)
    if (!this.context.isClosing) this.context.report('not-opened', entry)
    this.openStep(makeEntry('step/start', { turn: 0, step: 0 }, entry), at.step)
  }

  private makeTurn(near: Entry, stored: number) {
    this.openTurn(makeEntry('turn/start', { turn: 0 }, near), stored)
    return this.turn as Turn
  }

  private openTurn(start: EntryOf<'turn/start'>, stored: number) {
    const before = this.ended?.turn ?? { number: 0, stored: 0 }
    this.turn = { number: before.number + 1, stored, steps: 0 }
    if (start.state !== 'made') {
      if (stored !== this.turn.number && stored !== before.stored + 1) this.context.report('turn-numbers', start)
      this.gap = undefined
    }
    this.setTurn(start, start.data, this.turn.number)
    this.emit(start)
  }

  private openStep(start: EntryOf<'step/start'>, stored: number) {
    this.closeStep(start)
    const turn = this.turn as Turn
    this.step = { number: ++turn.steps, stored, hasReply: false }
    this.setNumbers(start, start.data)
    this.emit(start)
    if (start.state !== 'made') this.gap = undefined
    this.segment.push(...this.firstStep.release())
  }

  private closeStep(next: Entry) {
    if (!this.step) return
    if (!this.context.isClosing) this.context.report('not-closed', next)
    this.endStep(makeEntry('step/end', { turn: 0, step: 0 }, this.last ?? next))
  }

  private endStep(end: EntryOf<'step/end'>) {
    this.setNumbers(end, end.data)
    this.emit(end)
    this.step = undefined
    this.flush()
  }

  private closeTurn(next: Entry, isHarmless = this.context.isClosing) {
    if (!this.turn) return
    if (!this.step && !isHarmless) this.context.report('not-closed', next)
    this.endTurn(makeEntry('turn/end', { turn: 0, reason: { kind: 'interrupted' } }, this.last ?? next), this.turn)
  }

  private endTurn(end: EntryOf<'turn/end'>, turn: Turn) {
    this.closeStep(end)
    if (end.state !== 'made' && end.data.turn !== turn.stored && end.data.turn !== turn.number)
      this.context.report('turn-numbers', end)
    this.setTurn(end, end.data, turn.number)
    this.emit(end)
    this.ended = { turn, end }
    this.turn = undefined
  }

  /** Gives the entry the current numbers. That is no finding if its own were right before an earlier renumbering. */
  private setNumbers(entry: Entry, at: Step) {
    const { number, stored, steps } = this.turn as Turn
    if (at.turn === number && at.step === steps) return
    const isExplained =
      at.turn === stored && (at.step === steps || (at.step === this.step?.stored && entry.kind !== 'step/start'))
    if (!isExplained && entry.state !== 'made') this.context.report('turn-numbers', entry)
    Object.assign(at, { turn: number, step: steps })
    markRenumbered(entry)
  }

  private setTurn(entry: Entry, data: { turn?: unknown }, turn: number) {
    if (data.turn !== turn) markRenumbered(entry)
    data.turn = turn
  }

  private emit(entry: Entry) {
    if (entry.state === 'made') entry.gap ??= this.gap
    this.segment.push(entry)
  }

  private flush() {
    const segment = this.firstStep.arrange(this.segment)
    this.segment = []
    if (segment.length) this.sink.add(segment)
  }
}
