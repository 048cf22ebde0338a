// Decides which writer wrote each row. A strand is a run of rows with consecutive seqs, wherever they lie in the file.
import type { Span } from '../container/piece-reader.ts'
import { eventCount, seqOf, timeOf } from '../format/packed-rows.ts'
import type { Report } from '../report.ts'
import { isCount, isList, isObject, type JsonObject } from '../rows/json.ts'
import type { Row } from '../rows/row-splitter.ts'

const BUCKET_SEQS = 64
/** DSH gathers events for this long before it writes them. */
const WRITE_WINDOW_MS = 200
const CLOSER_CODES = new Set<unknown>(['TOOL_OUTCOME_UNKNOWN', 'TOOL_NOT_STARTED'])

/** What is kept of a row while the order is worked out. */
export interface Mark extends Span {
  seq: number
  /** 0 for a row without a seq, which stays behind the row before it. */
  count: number
  /** Set when it stands for one member of a packed row. */
  member?: number
  time: number
  line: number
  byte: number
  unverified: boolean
  isVerbatim: boolean
  type: unknown
  /** Where the writer stood, as `turn/step`. */
  place?: string
  /** Ids that tie it to nearby rows of the same writer. */
  ids?: unknown[]
  /** DSH writes such a row when it opens a session that it takes for crashed. */
  isCloser: boolean
}

interface Strand {
  marks: Mark[]
  start: number
  end: number
  /** It began on a seq that another strand has. */
  isBranch: boolean
}

const member = (value: unknown, key: string) => (isObject(value) ? value[key] : undefined)

function idsOf(data: JsonObject) {
  const listed = [data.inserted, member(data.message, 'content')].flatMap((list) => (isList(list) ? list : []))
  const ids = [
    data.id,
    data.callId,
    member(member(data.message, 'source'), 'callId'),
    ...listed.map((item) => member(item, 'id')),
  ]
  return ids.some(Boolean) ? ids.filter(Boolean) : undefined
}

export function markOf({ value, offset, length, line, byte, unverified, stored }: Row, previous?: Mark): Mark {
  const { type } = value
  const data = isObject(value.data) ? value.data : {}
  const seq = seqOf(value)
  const isCloser =
    type === 'step/end' ||
    (type === 'session/end-seed' && !data.inherited) ||
    (type === 'turn/end' && member(data.reason, 'kind') === 'interrupted') ||
    (type === 'tool/result' && CLOSER_CODES.has(member(data.error, 'code')))
  return {
    ...{ offset, length, line, byte, unverified, type, isCloser },
    seq: seq ?? (previous ? previous.seq + previous.count : 0),
    count: seq === undefined ? 0 : eventCount(value),
    time: timeOf(value) ?? 0,
    isVerbatim: stored !== undefined,
    place: isCount(data.turn) && isCount(data.step) ? `${data.turn}/${data.step}` : undefined,
    ids: idsOf(data),
  }
}

const onlyCloses = (marks: Mark[]) =>
  marks.every(({ isCloser }) => isCloser) && marks.some(({ type }) => type !== 'step/end')

/** Closers are written together, all with one time. They begin with the first error result, if there is one. */
function startOfClosers(marks: Mark[], inside: number) {
  const { time, type } = marks[inside] as Mark
  let start = inside
  for (let at = inside - 1; type !== 'session/end-seed' && marks[at]?.isCloser && marks[at]?.time === time; at--) {
    if (marks[at]?.type === 'tool/result') start = at
  }
  return start
}

function addTo<Value>(lists: Map<number, Value[]>, key: number, value: Value) {
  if (!lists.get(key)?.push(value)) lists.set(key, [value])
}

export class Strands {
  /** One past the highest seq so far. */
  end = 0
  readonly #report: Report
  readonly #all: Strand[] = []
  readonly #byEnd = new Map<number, Strand[]>()
  readonly #buckets = new Map<number, [Mark, Strand][]>()
  readonly #dropped = new Set<Mark>()
  #latest?: Strand

  constructor(report: Report) {
    this.#report = report
  }

  holding(seq: number) {
    return this.#holders(seq).map(([mark]) => mark)
  }

  isAwaited({ seq }: Mark) {
    return this.#byEnd.has(seq)
  }

  add(mark: Mark) {
    const strand = (mark.count ? this.#strandFor(mark) : this.#latest) ?? this.#begin(mark)
    strand.marks.push(mark)
    this.#latest = strand
    if (mark.count === 0) return
    this.#setEnd(strand, mark.seq + mark.count)
    this.end = Math.max(this.end, strand.end)
    for (let bucket = Math.floor(mark.seq / BUCKET_SEQS); bucket * BUCKET_SEQS < strand.end; bucket++) {
      addTo(this.#buckets, bucket, [mark, strand])
    }
  }

  /** The rows of each branch in seq order, the trunk first. */
  branches(): Mark[][] {
    const branches: Strand[][] = []
    const endOf = (branch: Strand[]) => branch.at(-1)?.end ?? 0
    for (const strand of this.#all.toSorted((a, b) => a.start - b.start)) {
      const [first] = strand.marks
      if (!first) continue
      const [branch] = branches.filter((other) => endOf(other) <= strand.start).sort((a, b) => endOf(b) - endOf(a))
      const params = { count: strand.marks.length, expected: endOf(branches[0] ?? []), got: strand.start }
      if (branch) branch.push(strand)
      else if (branches.length && onlyCloses(strand.marks)) this.#report.add('stale-closers', first, params)
      else if (branches.push([strand]) > 1) this.#report.add('two-writers', first, params)
    }
    return branches.map((strands) => this.#inOrder(strands.flatMap(({ marks }) => marks)))
  }

  #inOrder(marks: Mark[]) {
    marks.forEach((mark, at) => {
      const before = marks[at - 1]
      if (before && before.offset > mark.offset)
        this.#report.add('out-of-order', mark, { expected: before.seq, got: mark.seq })
    })
    return marks
  }

  #holders(seq: number) {
    const near = this.#buckets.get(Math.floor(seq / BUCKET_SEQS)) ?? []
    return near.filter(([mark]) => mark.seq <= seq && seq < mark.seq + mark.count && !this.#dropped.has(mark))
  }

  #endingAt(seq: number) {
    return this.#byEnd.get(seq) ?? []
  }

  #setEnd(strand: Strand, end: number) {
    const others = this.#endingAt(strand.end).filter((other) => other !== strand)
    if (others.length) this.#byEnd.set(strand.end, others)
    else this.#byEnd.delete(strand.end)
    strand.end = end
    addTo(this.#byEnd, end, strand)
  }

  #begin({ seq }: Mark) {
    const strand = { marks: [], start: seq, end: seq, isBranch: this.#holders(seq).length > 0 }
    this.#all.push(strand)
    return strand
  }

  #strandFor(mark: Mark) {
    const candidates = this.#endingAt(mark.seq)
    if (candidates.length < 2) return candidates[0] ?? this.#afterStaleClosers(mark)
    return candidates.reduce((best, strand) => (this.#fit(strand, mark) > this.#fit(best, mark) ? strand : best))
  }

  /** A writer that was still alive carries on from where another process began to close its turn. */
  #afterStaleClosers(mark: Mark) {
    if (onlyCloses([mark])) return undefined
    for (const [first, strand] of this.#holders(mark.seq)) {
      const from = first.isCloser ? strand.marks.lastIndexOf(first) : -1
      if (from < 0 || !onlyCloses(strand.marks.slice(from))) continue
      const closers = strand.marks.splice(startOfClosers(strand.marks, from))
      for (const closer of closers) this.#dropped.add(closer)
      this.#report.add('stale-closers', mark, { count: closers.length, expected: strand.end, got: mark.seq })
      this.#setEnd(strand, closers[0]?.seq ?? mark.seq)
      return strand.end === mark.seq ? strand : undefined
    }
    return undefined
  }

  /** Shared ids count most, then having been written together, then the step, then nearness in time. */
  #fit(strand: Strand, mark: Mark) {
    const recent = strand.marks.slice(-20)
    const wait = mark.time - (recent.at(-1)?.time ?? 0)
    const sharesId = recent.some(({ ids }) => ids?.some((id) => mark.ids?.includes(id)))
    const isSameWrite = strand === this.#latest && wait >= 0 && wait <= WRITE_WINDOW_MS
    const isSameStep = mark.place !== undefined && recent.at(-1)?.place === mark.place
    const isStale = strand.isBranch && strand.marks.length === recent.length && onlyCloses(recent)
    const nearness = (wait < 0 ? -1 : 1) / (2 + Math.abs(wait))
    return (
      8 * Number(sharesId) +
      4 * Number(isSameWrite) +
      2 * Number(isSameStep) -
      16 * Number(isStale && !mark.isCloser) +
      nearness
    )
  }
}
