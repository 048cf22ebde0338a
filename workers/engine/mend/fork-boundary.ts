import { type Entry, isReplacement } from '../format/events.ts'
import { type Context, Relearn } from './context.ts'

/** Tells inherited entries from a fork's own, and finds the boundary again if the header and the log disagree. */
export class ForkBoundary {
  readonly #context: Context
  #isInherited: boolean
  #isCompacting = false
  /** The first marker written since the fork was made. */
  #fallback: number | null = null

  constructor(context: Context) {
    const { header, dialect, lessons } = context
    const { forkAt } = lessons
    this.#context = context
    if (forkAt !== undefined) {
      context.reportHeader('seed-boundary')
      if (dialect.forkBoundary === 'marker') header.isSeeded = forkAt !== null
      else if (forkAt === null) delete header.seedLength
      else header.seedLength = forkAt
    }
    this.#isInherited = header.isSeeded === true || header.seedLength !== undefined
  }

  place(entry: Entry) {
    const { header, lessons } = this.#context
    if (entry.kind === 'session/end-seed') {
      if (entry.time >= header.createdAt) this.#fallback ??= entry.origin
      if (header.isSeeded && entry.origin === lessons.forkAt && !entry.data.inherited) {
        entry.data.inherited = true
        entry.state = 'changed'
      }
      if (entry.data.inherited && !header.isSeeded) throw new Relearn({ forkAt: entry.origin })
      if (entry.data.inherited) this.#isInherited = false
    }
    if (this.#isInherited && header.seedLength !== undefined && entry.origin + entry.count > header.seedLength) {
      const splitsReply = (entry.kind === 'chunk' || entry.kind === 'assistant/message') && !entry.gap
      const splitsCompaction = this.#isCompacting && (entry.kind.startsWith('compaction/') || isReplacement(entry))
      // Left inherited, such a boundary moves on to the end of the reply or the compaction.
      if (!splitsReply && !splitsCompaction) this.#isInherited = false
      else if (entry.origin <= header.seedLength) this.#context.report('seed-boundary', entry)
    }
    if (this.#isInherited && entry.kind.startsWith('compaction/') && entry.kind !== 'compaction/prune') {
      this.#isCompacting = entry.kind !== 'compaction/end'
    }
    entry.inherited = this.#isInherited
  }

  finish(events: number) {
    const { header, lessons } = this.#context
    const isLost = this.#isInherited && (header.seedLength ?? Infinity) > events
    if (isLost) throw new Relearn({ forkAt: lessons.forkAt === undefined ? this.#fallback : null })
  }
}
