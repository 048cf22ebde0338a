// The one renumbering: gives entries dense seqs, and makes every reference follow.
import { type Entry, type EntryOf, isPrompt, markRenumbered } from '../format/events.ts'
import { isOwnMarker, mapReferences, translationOf } from '../format/references.ts'
import { isCount } from '../json.ts'
import type { Context } from './context.ts'
import { Offloads } from './offloads.ts'
import { Replacements } from './replacements.ts'
import { mendSections } from './sections.ts'
import { ToolAdditions } from './tool-additions.ts'

type Title = EntryOf<'session/title'> | EntryOf<'session/title-llm-request'>

export class Numbering {
  /** How many events have been numbered, and how many of them are inherited. */
  events = 0
  inherited = 0
  private readonly context: Context
  private readonly replacements: Replacements
  private readonly offloads: Offloads
  private readonly additions: ToolAdditions
  /** So many events at the start have kept their seqs. In a sound log that is all, and a saved pass has no map to copy. */
  private unmoved = 0
  /** Of the other events. Chunks are left out: only their reply may cite them. */
  private readonly seqOfOrigin = new Map<number, number>()
  private readonly promptOrigins = new Set<number>()
  private readonly commandSeqs = new Set<number>()
  /** The subagents that have been catalogued since the last fork. */
  private readonly children = new Set<unknown>()

  constructor(context: Context) {
    this.context = context
    this.replacements = new Replacements(context)
    this.offloads = new Offloads(context)
    this.additions = new ToolAdditions(context)
  }

  /** The seqs of the messages that the model sees, in its order. */
  get surface() {
    return this.replacements.surface.nodes.map(({ seq }) => seq)
  }

  get isOverclaimed() {
    return this.replacements.isOverclaimed
  }

  number(segment: Entry[]): Entry[] {
    return segment.filter((entry, at) => {
      entry.seq = this.events
      const places = this.replacements.resolve(entry, segment[at + 1])
      if (entry.kind !== 'chunk') {
        if (places === 'dropped' || !this.remap(entry, places !== undefined)) return false
        this.replacements.place(entry, places)
        this.remember(entry)
      }
      if (entry.seq !== entry.origin) markRenumbered(entry)
      if (entry.inherited && this.inherited === this.events) this.inherited += entry.count
      this.events += entry.count
      return true
    })
  }

  private seqOf(origin: number) {
    return this.seqOfOrigin.get(origin) ?? (isCount(origin) && origin < this.unmoved ? origin : undefined)
  }

  private remember(entry: Entry) {
    if (entry.origin === this.unmoved && entry.seq === this.unmoved && this.seqOfOrigin.size === 0) this.unmoved++
    else if (entry.origin >= 0) this.seqOfOrigin.set(entry.origin, entry.seq)
    if (entry.origin >= 0 && isPrompt(entry)) this.promptOrigins.add(entry.origin)
    if (entry.kind === 'command/run' || entry.kind === 'command/done') this.commandSeqs.add(entry.seq)
    if (entry.kind === 'session/end-seed' && entry.data.inherited) this.children.clear()
    this.offloads.remember(entry)
    this.additions.remember(entry)
  }

  /** False if the entry makes no sense without what it referred to. */
  private remap(entry: Entry, isReplacing: boolean) {
    const context = this.context
    if (entry.sources) return this.citeSources(entry, entry.sources)
    if (entry.kind === 'session/title' || entry.kind === 'session/title-llm-request') {
      if (!this.citePrompts(entry)) return false
    }
    const translation = translationOf(entry)
    if (translation && this.seqOf(translation.requestSeq) === undefined) {
      context.report('wrong-references', entry, {}, entry.data)
      return false
    }
    const cited = entry.cites?.length
    const isMarker = entry.kind === 'session-log-deepseek/delivery-accepted'
    // A marker may count through a chunk, or through events that are gone.
    const orElse = (origin: number) =>
      isMarker ? Math.min(origin + entry.seq - entry.origin, entry.seq - 1) : undefined
    mapReferences(entry, (origin) => this.seqOf(origin) ?? orElse(origin), context.dialect.version)

    if (entry.cites && entry.kind !== 'assistant/message') {
      const cites = [...new Set(entry.cites)]
      const isWrong = cites.length !== cited || cited === 0
      if (isWrong) context.fixed(isReplacing ? 'replacement' : 'wrong-references', entry)
      entry.cites = cites.length ? cites : undefined
    }
    return this.checkPayloadReferences(entry)
  }

  private citeSources(entry: Entry, sources: Entry[]) {
    if (entry.state === 'stored' && sources.every(({ seq, origin }) => seq === origin)) return true
    entry.cites = []
    for (const { seq, count } of sources) for (let member = 0; member < count; member++) entry.cites.push(seq + member)
    markRenumbered(entry)
    return true
  }

  private citePrompts(entry: Title) {
    const context = this.context
    const isPromptOrigin = (origin: number) => this.promptOrigins.has(origin)
    const stored = entry.data.messageSeqs
    const meant = stored.map((origin) =>
      isPromptOrigin(origin) ? origin : context.drift.correct(origin, isPromptOrigin),
    )
    const isOwnTitle = entry.kind === 'session/title' && entry.data.source.kind === 'user'
    const valid = isOwnTitle ? [] : [...new Set(meant.filter(isPromptOrigin))]
    const isUncited = valid.length === 0 && !isOwnTitle
    if (isUncited || stored.some((origin, at) => origin !== valid[at])) context.fixed('title-citation', entry)
    entry.data.messageSeqs = valid
    if (isUncited && entry.kind === 'session/title') entry.data.source = { kind: 'user' }
    return !isUncited || entry.kind === 'session/title'
  }

  private checkPayloadReferences(entry: Entry) {
    const context = this.context
    const wrong = () => context.fixed('wrong-references', entry)
    if (entry.kind === 'command/done') {
      const { sourceEventSeq: seq, kind } = entry.data
      if (seq === undefined || (seq >= 0 && kind === 'success' && !this.commandSeqs.has(seq))) return true
      wrong()
      delete entry.data.sourceEventSeq
    } else if (entry.kind === 'developer/message') {
      this.additions.mend(entry)
    } else if (entry.kind === 'system/message') {
      mendSections(entry, context)
    } else if (entry.kind === 'session-log-deepseek/delivery-accepted') {
      return !isOwnMarker(entry.data, context.dialect.version) || this.checkMarker(entry)
    } else if (entry.kind === 'other' && entry.type === 'image/offload') {
      return this.offloads.mend(entry, this.surface)
    } else if (entry.kind === 'other' && entry.type === 'subagent/catalog' && !entry.inherited) {
      const isRepeated = this.children.has(entry.data.childId)
      if (isRepeated) context.report('invalid-event', entry, {}, entry.data)
      this.children.add(entry.data.childId)
      return !isRepeated
    }
    return true
  }

  private checkMarker(entry: EntryOf<'session-log-deepseek/delivery-accepted'>) {
    const { header, dialect } = this.context
    const { sessionId, throughSeq = -1 } = entry.data
    // In a fork of a fork, what follows the first marker is still inherited. It is older than the session.
    const isInherited = entry.inherited || (header.isSeeded && entry.time < header.createdAt)
    // Forks that a DSH after 0.2.1 makes name no parent. One that we write does, because 0.2.1 wants it here.
    if (isInherited && dialect.isNewest && sessionId !== header.id) header.parentSession ??= sessionId
    if (throughSeq >= 0 && (sessionId === header.id || (isInherited && header.parentSession !== undefined))) return true
    this.context.report('invalid-event', entry, {}, entry.data)
    return false
  }
}
