import type { Bytes } from '../container/bytes.ts'
import type { Span } from '../container/piece-reader.ts'
import type { JsonObject } from '../json.ts'
import type { Place } from '../report.ts'

/** Up to v1, the chunk rows of one reply go through the engine as one row, and are parsed only if they are read. */
export interface Run {
  /** How many events it stands for. */
  count: number
  /** The spans, counted from its start, of all its rows but the deltas that go on with the block before them. */
  landmarks: [start: number, end: number][]
  /** Changes to these are written if the run's entry is marked as changed. */
  parsed?: JsonObject[]
}

/** One JSON object of the log, and where it lies. */
export interface Row extends Span, Place {
  value: JsonObject
  line: number
  /** The stored line, while it can stand for `value` in a rewritten log. */
  stored?: Bytes
  unverified: boolean
  /** Its bytes do not parse, and `value` is what could be read of them. */
  isSalvaged?: true
  /** Set when it stands for a run of skimmed chunk rows. */
  run?: Run
  /** Set when rows had to be sorted. */
  sorted?: {
    seq: number | undefined
    /** The seqs of other writers' rows that now stand between the shared rows and its own. */
    unseen?: { start: number; end: number }
    /** How far it has moved. */
    shiftBy: number
    /** Where the events that it refers to have moved, if any have. */
    follow?: (seq: number, isStart?: boolean) => number | undefined
    startsWriter: boolean
  }
}
