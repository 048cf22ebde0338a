import { type Entry, isReplacement, type Kind, type Step } from '../format/events.ts'
import { RestartPass } from '../pass-hints.ts'
import type { Context } from './context.ts'

const ENDS_STREAM = new Set<Kind>(['step/end', 'turn/end', 'llm/retry', 'llm/retry-started', 'session/end-seed'])

/** Tells inherited entries from a fork's own, and finds the boundary again if the header and the log disagree. */
export class ForkBoundary {
  private readonly context: Context
  private isInherited: boolean
  /** What is under way among the inherited entries. DSH's upgrade takes no boundary inside either. */
  private streaming?: Step
  private isCompacting = false
  /** The first `session/end-seed` since the fork was made. It becomes the boundary if the real one is lost. */
  private fallback: number | null = null

  constructor(context: Context) {
    const { header, dialect, passHints } = context
    const { forkAt } = passHints
    this.context = context
    if (forkAt !== undefined) {
      context.reportHeader('seed-boundary')
      if (dialect.forkBoundary === 'marker') header.isSeeded = forkAt !== null
      else if (forkAt === null) delete header.seedLength
      else header.seedLength = forkAt
    }
    this.isInherited = header.isSeeded === true || header.seedLength !== undefined
  }

  place(entry: Entry) {
    const { header, passHints } = this.context
    if (entry.kind === 'session/end-seed') {
      if (entry.time >= header.createdAt) this.fallback ??= entry.origin
      if (header.isSeeded && entry.origin === passHints.forkAt && !entry.data.inherited) {
        entry.data.inherited = true
        entry.state = 'changed'
      }
      if (entry.data.inherited && !header.isSeeded) throw new RestartPass({ forkAt: entry.origin })
      if (entry.data.inherited) this.isInherited = false
    }
    if (this.isInherited && header.seedLength !== undefined && entry.origin + entry.count > header.seedLength) {
      // Left inherited, such a boundary moves on to the end of the reply or the compaction.
      if (!this.splitsReply(entry) && !this.splitsCompaction(entry)) this.isInherited = false
      else if (entry.origin <= header.seedLength) this.context.report('seed-boundary', entry)
    }
    if (this.isInherited) this.follow(entry)
    entry.inherited = this.isInherited
  }

  finish(events: number) {
    const { header, passHints } = this.context
    const isLost = this.isInherited && (header.seedLength ?? Infinity) > events
    if (isLost) throw new RestartPass({ forkAt: passHints.forkAt === undefined ? this.fallback : null })
  }

  private follow({ kind, data }: Entry) {
    if (kind === 'chunk') this.streaming = { turn: data.turn, step: data.step }
    else if (kind === 'assistant/message' || ENDS_STREAM.has(kind)) this.streaming = undefined
    else if (kind === 'compaction/start' || kind === 'compaction/summary') this.isCompacting = true
    else if (kind === 'compaction/end') this.isCompacting = false
  }

  private splitsReply({ kind, data, gap }: Entry) {
    const streaming = this.streaming
    if (kind !== 'chunk' && kind !== 'assistant/message') return Boolean(streaming && !gap && !ENDS_STREAM.has(kind))
    return !gap || (data.turn === streaming?.turn && data.step === streaming.step)
  }

  private splitsCompaction(entry: Entry) {
    return this.isCompacting && (entry.kind.startsWith('compaction/') || isReplacement(entry))
  }
}
