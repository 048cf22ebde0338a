import { type Entry, makeEntry } from '../format/events.ts'
import type { Context } from './context.ts'

/**
 * From v3 the system message comes before all others, and it needs a step. The upgrade adds one to older logs, so in
 * those too no message may come before the first step.
 */
export class FirstStep {
  private readonly context: Context
  private held: Entry[] = []
  private isAhead: boolean
  private needsHead: boolean

  constructor(context: Context) {
    this.context = context
    this.needsHead = context.passHints.systemHead === true
    this.isAhead = !context.dialect.hasSystemMessages || this.needsHead
  }

  get isHolding() {
    return this.held.length > 0
  }

  /** Keeps back a message, or a title that may cite one, until the first step opens. */
  holds(entry: Entry) {
    if (!this.isAhead) return false
    if (entry.kind === 'user/message') this.context.report('before-first-step', entry)
    else if (!this.isHolding || !entry.kind.startsWith('session/title')) return false
    this.held.push(entry)
    return true
  }

  release() {
    this.isAhead = false
    return this.held.splice(0)
  }

  /** Puts the system message first in the first step. An empty one stands in until DSH sends its next request. */
  arrange(segment: Entry[]) {
    const start = this.needsHead ? segment.find((entry) => entry.kind === 'step/start') : undefined
    if (!start) return segment
    this.needsHead = false
    const stored = segment.find((entry) => entry.kind === 'system/message' && entry.op === 'append')
    const message = { id: '', role: 'system', source: { ...this.context.dialect.systemSource }, content: [] }
    const head = stored ?? makeEntry('system/message', { ...start.data, message }, start)
    this.context.report('system-head', head)
    return segment.flatMap((entry) => (entry === start ? [start, head] : entry === head ? [] : [entry]))
  }
}
