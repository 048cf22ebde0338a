// Turns rows into entries whose envelope and payload are what their format version requires.
import type { FindingCode } from '../api/codes.ts'
import {
  type Entry,
  type EntryOf,
  type Kind,
  markChanged,
  markRenumbered,
  messageOf,
  type Range,
} from '../format/events.ts'
import { eventCount, mendPackedRow, PACKED_TYPES, seqOf, timeOf } from '../format/packed-rows.ts'
import { corePayloads } from '../format/payload-shapes.ts'
import { expandSeqs, mapReferences } from '../format/references.ts'
import type { Mending, Shape } from '../format/shape.ts'
import { isCount, isList, isName, isObject, type JsonObject } from '../json.ts'
import { RestartPass } from '../pass-hints.ts'
import { oddNumberIn } from '../rows/json.ts'
import type { Row } from '../rows/row.ts'
import type { Context } from './context.ts'
import { ForkBoundary } from './fork-boundary.ts'
import { mendMessages } from './messages.ts'
import { garbledTypeOf, mendQuirks } from './quirks.ts'

const PACKED_KEYS = new Set(['type', 'seq0', 'time0', 'data'])
const EVENT_KEYS = new Set(['type', 'seq', 'time', 'data', 'surfaceOp', 'sourceEventSeqs', 'ignorable'])
const OWN_KINDS = new Set([...Object.keys(corePayloads(true)), 'system/message', 'developer/message'])
const CODE_OF_FIELD = new Map<string, FindingCode>([
  ['stream', 'missing-stream'],
  ['dt', 'packed-row'],
  ['replayState', 'replay-state'],
])
/** A gap may hide any number of events, but a range that names more than this is taken for garbage. */
const MAX_UNSEEN_CITED = 1_000_000

export class Intake {
  private readonly context: Context
  private readonly fork: ForkBoundary
  /** Frozen, so that saved passes share it. */
  private readonly known = Object.freeze(new Map<unknown, { kind: Kind; shape: Shape }>())
  private readonly mending: Mending
  /** The lowest seq that may come next, and the highest that leaves no gap. They differ after rows without a seq. */
  private lowest = 0
  private expected = 0
  private events = 0
  private time: number
  private gap?: Range

  constructor(context: Context) {
    const { payloads, subCallType, closed } = context.dialect
    this.context = context
    this.fork = new ForkBoundary(context)
    this.mending = { closed, fixes: [] }
    this.time = context.header.createdAt
    const renamed = new Map<string, Kind>([
      ['assistant/chunk', 'chunk'],
      [subCallType, 'sub-call/end'],
      [`${subCallType}-start`, 'sub-call/start'],
    ])
    for (const [type, shape] of Object.entries(payloads)) {
      this.known.set(type, { kind: renamed.get(type) ?? (OWN_KINDS.has(type) ? (type as Kind) : 'other'), shape })
    }
  }

  read(row: Row): Entry | undefined {
    if (!isName(row.value.type)) {
      if (!garbledTypeOf(row.value)) {
        this.context.report('row-broken', { row, type: '', origin: this.expected }, {}, row.value)
        return undefined
      }
      row.value.type = ''
    }
    if (row.run && !this.context.dialect.hasChunkEvents) throw new RestartPass({ strayChunks: true })
    const entry = this.number(row)
    const field = oddNumberIn(row.value)
    if (field !== undefined) this.context.fixed('invalid-field', entry, { field, isOddNumber: 1 })
    const isKept = PACKED_TYPES.has(entry.type) ? this.readPacked(entry) : this.readEvent(entry)
    if (!isKept) return undefined
    if (row.sorted?.follow) mapReferences(entry, row.sorted.follow, this.context.dialect.version)
    entry.gap = this.gap
    this.gap = undefined
    this.fork.place(entry)
    return entry
  }

  finish() {
    this.fork.finish(this.expected)
  }

  private number(row: Row): Entry {
    const { value, sorted, stored } = row
    const seq = sorted ? sorted.seq : seqOf(value)
    const time = timeOf(value)
    const count = row.run?.count ?? eventCount(value)
    const origin = seq ?? this.expected
    const state = stored && !sorted?.shiftBy ? 'stored' : 'renumbered'
    this.time = time ?? this.time
    // prettier-ignore
    const entry: EntryOf<'other'> = { kind: 'other', type: value.type as string, data: value.data as JsonObject, time: this.time, count, origin, seq: -1, op: undefined, cites: undefined, sources: undefined, rest: undefined, gap: undefined, inherited: false, row, state }

    if (origin < this.lowest && !this.context.passHints.tangled) throw new RestartPass({ tangled: true })
    if (origin > this.expected) {
      this.context.report('seq-gap', entry, { expected: this.expected, got: origin, count: origin - this.expected })
    }
    if (origin > this.expected || sorted?.startsWriter)
      this.gap = { start: this.gap?.start ?? this.expected, end: origin - 1 }
    if (seq === undefined) this.context.fixed('envelope', entry, { field: 'seq' })
    else this.lowest = origin + count
    if (time === undefined) this.context.fixed('envelope', entry, { field: 'time' })
    this.expected = origin + count
    this.events += count
    return entry
  }

  private checkKeys(entry: Entry, allowed: Set<string>) {
    const { value } = entry.row
    for (const field in value) if (!allowed.has(field)) this.context.fixed('envelope', entry, { field }, value[field])
  }

  private readPacked(entry: Entry) {
    const { value } = entry.row
    if (!this.context.dialect.hasChunkEvents || !mendPackedRow(value, this.mending))
      return this.drop('packed-row', entry)
    entry.kind = 'chunk'
    this.checkKeys(entry, PACKED_KEYS)
    this.reportFixes(entry)
    return true
  }

  private readEvent(entry: Entry) {
    const context = this.context
    const { value } = entry.row
    if (context.dialect.modernise?.(value, context.header.id)) markChanged(entry)
    if (entry.row.isSalvaged) {
      if (!context.dialect.hasChunkEvents) Object.assign(entry.data, { stream: [] })
      markChanged(entry)
    }
    mendQuirks(entry, context)
    this.checkKeys(entry, EVENT_KEYS)
    if (value.ignorable === true) entry.rest = { ignorable: true }
    else if (value.ignorable !== undefined) context.fixed('envelope', entry, { field: 'ignorable' })

    const known = this.known.get(value.type)
    if (!known) return this.readUnknown(entry)
    const data = known.shape(value.data ?? {}, this.mending)
    if (data === undefined) return this.drop('invalid-event', entry)
    entry.kind = known.kind
    entry.type = value.type as string
    entry.data = data as JsonObject
    if (data !== value.data) context.fixed('envelope', entry, { field: 'data' })
    if (!mendMessages(entry, context, this.mending)) return this.drop('invalid-event', entry)
    this.reportFixes(entry)

    if (messageOf(entry)) this.readSurfaceFields(entry)
    else if (value.surfaceOp !== undefined || value.sourceEventSeqs !== undefined)
      context.fixed('envelope', entry, { field: 'surfaceOp' })
    if (!entry.rest && context.dialect.lateTypes?.includes(entry.type)) {
      context.fixed('newer-event', entry)
      entry.rest = { ignorable: true }
    }
    return true
  }

  private readUnknown(entry: Entry) {
    const { value } = entry.row
    if (this.context.dialect.closed) return this.drop(entry.rest ? 'ignorable-event' : 'unknown-event', entry)
    if (!entry.rest) this.context.fixed('unknown-event', entry)
    if (value.data === undefined) this.context.fixed('envelope', entry, { field: 'data' })
    entry.data = value.data === undefined ? {} : (value.data as JsonObject)
    entry.rest = { ...(value.surfaceOp !== undefined && { surfaceOp: value.surfaceOp }), ignorable: true }
    this.readCitations(entry)
    return true
  }

  private readSurfaceFields(entry: Entry) {
    const { surfaceOp: op } = entry.row.value
    const [startKey, endKey] = this.context.dialect.replaceKeys
    this.readCitations(entry)
    if (!isObject(op)) {
      if (op !== 'append') this.context.fixed('message-shape', entry, { field: 'surfaceOp' }, op)
      entry.op = 'append'
      return
    }
    const [start, end] = [op.start ?? op.startSeq, op.end ?? op.endSeq].map((seq) => (isCount(seq) ? seq : -1))
    entry.op = { start: start ?? -1, end: end ?? -1 }
    if (op.op !== 'replace' || !(startKey in op && endKey in op) || Object.keys(op).length !== 3) {
      this.context.fixed('old-spelling', entry)
    }
  }

  private readCitations(entry: Entry) {
    const { sourceEventSeqs: stored } = entry.row.value
    if (stored === undefined) return
    entry.cites = expandSeqs(stored, Math.min(entry.origin, this.events + MAX_UNSEEN_CITED) + 1)
    if (!entry.cites) this.context.fixed('wrong-references', entry, { isAhead: 1 }, stored)
    else if (entry.cites !== stored && isList(stored) && !this.takesRanges(stored)) {
      this.context.report('seq-ranges', entry)
      markRenumbered(entry)
    }
  }

  /** DSH 0.1.0 reads no ranges, and later ones only in a list that rises. */
  private takesRanges(stored: unknown[]) {
    let last = -1
    for (const member of stored as (number | [number, number])[]) {
      const [start, end] = typeof member === 'number' ? [member, member] : member
      if (start <= last) return false
      last = end
    }
    return this.context.dialect.hasSeqRanges
  }

  private reportFixes(entry: Entry) {
    if (this.mending.fixes.length === 0) return
    const fixes = this.mending.fixes.splice(0)
    // A message's content that is a bare string also counts as a fix of the list that it becomes.
    const bare = fixes.find(([field, old]) => field === 'content' && typeof old === 'string' && messageOf(entry))
    if (bare) this.context.fixed('message-shape', entry, { field: 'content' })
    for (const [field, old] of fixes.filter(([, old]) => !bare || old !== bare[1])) {
      const code = entry.kind === 'turn/end' && field === 'reason' ? 'turn-reason' : CODE_OF_FIELD.get(field)
      this.context.fixed(code ?? 'invalid-field', entry, { field }, old)
    }
  }

  private drop(code: FindingCode, entry: Entry) {
    this.mending.fixes.length = 0
    this.context.report(code, entry, {}, entry.row.value)
    // What the conversation needs of a malformed event may survive in a copy, as after any other loss.
    if (code === 'invalid-event' || code === 'packed-row') {
      this.gap = { start: this.gap?.start ?? entry.origin, end: this.expected - 1 }
    }
    return false
  }
}
