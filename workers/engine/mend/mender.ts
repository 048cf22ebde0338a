// Entries in, a valid log out, with a finding for each thing that had to change. Diagnosis, repair, edits and the
// check of their output all run through here, so they cannot disagree.
import type { Header } from '../api/types.ts'
import type { Entry } from '../format/events.ts'
import { Compactions } from './compactions.ts'
import type { Context } from './context.ts'
import { Nesting } from './nesting.ts'
import { Numbering } from './numbering.ts'
import { Pairs } from './pairs.ts'
import { Queue } from './queue.ts'
import { asInjectedReplacement, hoistLateReply, linkReplies } from './replies.ts'
import { releaseStrayStreams } from './streams.ts'
import { mendSurrogates } from './surrogates.ts'
import { ToolCalls } from './tool-calls.ts'

export interface Mended {
  /** With the fork boundary where it now lies. */
  header: Header
  events: number
  /** The seqs of the messages that the model sees next, in its order. */
  surface: number[]
}

export class Mender {
  readonly #context: Context
  readonly #nesting: Nesting
  readonly #compactions: Compactions
  readonly #numbering: Numbering
  readonly #onSegment: (segment: Entry[]) => void

  /** `onSegment` gets the numbered entries in order, at most one step at a time. */
  constructor(context: Context, onSegment: (segment: Entry[]) => void) {
    const [queue, toolCalls, pairs] = [new Queue(context), new ToolCalls(context), new Pairs(context)]
    this.#context = context
    this.#onSegment = onSegment
    this.#compactions = new Compactions(context)
    this.#numbering = new Numbering(context)
    const stages: ((segment: Entry[]) => Entry[])[] = [
      (segment) => hoistLateReply(segment, context),
      (segment) => linkReplies(segment, context),
      (segment) => mendSurrogates(segment, context),
      (segment) => queue.replay(segment),
      (segment) => toolCalls.pair(segment),
      (segment) => pairs.match(segment),
      (segment) => this.#compactions.complete(segment),
      releaseStrayStreams,
      (segment) => this.#numbering.number(segment),
    ]
    this.#nesting = new Nesting(context, (segment) =>
      onSegment(stages.reduce((entries, stage) => stage(entries), segment)),
    )
  }

  get isOverclaimed() {
    return this.#numbering.isOverclaimed
  }

  push(entry: Entry) {
    this.#nesting.push(asInjectedReplacement(entry, this.#context))
  }

  finish(): Mended {
    this.#nesting.finish()
    this.#onSegment(this.#numbering.number(this.#compactions.finish()))
    const { events, inherited, surface } = this.#numbering
    const { header } = this.#context
    return { header: header.seedLength === undefined ? header : { ...header, seedLength: inherited }, events, surface }
  }
}
