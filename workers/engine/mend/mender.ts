// Entries in, a valid log out, with a finding for each thing that had to change. Diagnosis, repair, edits and the
// check of their output all run through here, so they cannot disagree.
import type { Fault, Header } from '../api/types.ts'
import { copyState } from '../copy-state.ts'
import type { Entry } from '../format/events.ts'
import type { PassHints } from '../pass-hints.ts'
import { Compactions } from './compactions.ts'
import type { Context } from './context.ts'
import { Failures } from './failures.ts'
import { Nesting, type Sink } from './nesting.ts'
import { Numbering } from './numbering.ts'
import { Pairs } from './pairs.ts'
import { Queue } from './queue.ts'
import { asInjectedReplacement, hoistLateReply, linkReplies } from './replies.ts'
import { makeSendable } from './sendable.ts'
import { StoredQueue } from './stored-queue.ts'
import { releaseStrayStreams } from './streams.ts'
import { mendSurrogates } from './surrogates.ts'
import { ToolCalls } from './tool-calls.ts'

export interface Mended {
  /** With the fork boundary where it now lies. */
  header: Header
  events: number
  /** The seqs of the messages that the model sees next, in its order. */
  surface: number[]
  /** The error in which the last turns end, if mending does not cure it. */
  failure?: Fault
}

export class Mender implements Sink {
  private readonly context: Context
  private readonly sink: Sink
  private readonly nesting: Nesting
  private readonly storedQueue = new StoredQueue()
  private readonly queue: Queue
  private readonly toolCalls: ToolCalls
  private readonly pairs: Pairs
  private readonly compactions: Compactions
  private readonly numbering: Numbering
  private readonly failures: Failures

  /** `sink` gets the numbered entries in order, at most one step at a time. */
  constructor(context: Context, sink: Sink) {
    this.context = context
    this.sink = sink
    this.nesting = new Nesting(context, this)
    this.queue = new Queue(context)
    this.toolCalls = new ToolCalls(context)
    this.pairs = new Pairs(context)
    this.compactions = new Compactions(context)
    this.numbering = new Numbering(context)
    this.failures = new Failures(context)
  }

  /** A mender that goes on from where this one stands. */
  copyFor(sink: Sink, passHints: PassHints) {
    return copyState(this, [
      [this.sink, sink],
      [this.context.passHints, passHints],
    ])
  }

  /** `Nesting` calls this with each segment, which then goes through the other stages in turn. */
  add(segment: Entry[]) {
    const context = this.context
    let entries = hoistLateReply(segment, context)
    entries = linkReplies(entries, context)
    entries = mendSurrogates(entries, context)
    entries = this.storedQueue.see(entries)
    entries = this.queue.replay(entries)
    entries = this.toolCalls.pair(entries)
    entries = makeSendable(entries, context)
    entries = this.pairs.match(entries)
    entries = this.compactions.complete(entries)
    entries = releaseStrayStreams(entries, context)
    entries = this.numbering.number(entries)
    this.sink.add(this.failures.see(entries))
  }

  get isOverclaimed() {
    return this.numbering.isOverclaimed
  }

  get refusal() {
    return this.failures.refusal
  }

  push(entry: Entry) {
    this.nesting.push(asInjectedReplacement(entry, this.context))
  }

  finish(): Mended {
    this.nesting.finish()
    this.sink.add(this.numbering.number(this.compactions.finish()))
    const { events, inherited, surface } = this.numbering
    const { header } = this.context
    this.context.weighContent(surface, this.failures.lastReply)
    // In an older format a fork begins its queue anew, which the stored one does not follow.
    if (this.context.dialect.inheritsQueue && this.storedQueue.isHarmless) this.context.markTaken('queue')
    const failure = this.failures.finish()
    return {
      header: header.seedLength === undefined ? header : { ...header, seedLength: inherited },
      events,
      surface,
      failure,
    }
  }
}
