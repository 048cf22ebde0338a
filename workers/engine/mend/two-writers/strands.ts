// Decides which writer wrote each row. A strand is a run of rows with consecutive seqs, wherever they lie in the file.
import type { Report } from '../../report.ts'
import { endOf, isAnswer, type Mark, onlyCloses } from './marks.ts'

const BUCKET_SEQS = 64
/** A row is compared with no more rivals than this. The rows of further writers are kept all the same. */
export const MAX_RIVALS = 16
/** DSH gathers events for this long before it writes them. */
const WRITE_WINDOW_MS = 200
/** Events that DSH logs in one go are at most this far apart. */
const SAME_TICK_MS = 5
const LONG_DELAY_MS = 3_600_000
/** What DSH writes between queueing a prompt and sending it. */
const OPENING_TYPES = new Set<unknown>(['turn/start', 'agent/inbox/spliced', 'step/start'])

export interface Strand {
  marks: Mark[]
  start: number
  end: number
  /** It began on a seq that another strand has. */
  isSecondWriter: boolean
}

/**
 * Closers are the events with which DSH ends a turn that it finds open: error results, then the ends of the step and
 * the turn. They all have one time. Gives the index of the first, from that of any of them.
 */
function startOfClosers(marks: Mark[], inside: number) {
  const { time, type } = marks[inside] as Mark
  let start = inside
  for (let at = inside - 1; type !== 'session/end-seed' && marks[at]?.isCloser && marks[at]?.time === time; at--) {
    if (marks[at]?.type === 'tool/result') start = at
  }
  return start
}

/** A full list forgets its oldest member. */
function addTo<Value>(lists: Map<number, Value[]>, key: number, value: Value, limit: number) {
  const list = lists.get(key)
  if (!list) lists.set(key, [value])
  else if (list.push(value) > limit) list.shift()
}

const successionOf = ({ marks }: Strand, next: Mark) => `${marks.at(-1)?.subtype ?? ''}${next.subtype}`

export class Strands {
  /** One past the highest seq so far. */
  end = 0
  readonly all: Strand[] = []
  readonly #report: Report
  readonly #byEnd = new Map<number, Strand[]>()
  readonly #buckets = new Map<number, [Mark, Strand][]>()
  readonly #dropped = new Set<Mark>()
  /** Which type has followed which, where there was no doubt about the writer. */
  readonly #successions = new Set<string>()
  #latest?: Strand

  constructor(report: Report) {
    this.#report = report
  }

  /** The rows that already have this seq. */
  holding(seq: number) {
    return this.#holders(seq)
      .slice(-MAX_RIVALS)
      .map(([mark]) => mark)
  }

  /** Whether some strand needs exactly this seq next. */
  isAwaited({ seq }: Mark) {
    return this.#byEnd.has(seq)
  }

  /** Whether `mark` may be a live writer's, at a seq where another process began to close its turn. */
  overtakesClosers(mark: Mark) {
    return this.#closersAt(mark) !== undefined
  }

  /** Whether `mark` leads on from a prompt just queued. Writers prompted at once write such rows exactly alike. */
  opensTurn(before: Mark | undefined, mark: Mark) {
    const recent = this.#latest?.end === mark.seq ? this.#latest.marks.slice(-OPENING_TYPES.size) : []
    if (mark.ids || recent.at(-1) !== before || !OPENING_TYPES.has(mark.type)) return false
    return recent.findLast(({ ids }) => ids)?.type === 'agent/inbox/spliced'
  }

  /** Whether `mark` begins a reply that one of two writers awaits. Two replies can begin exactly alike, too. */
  opensReply(mark: Mark) {
    if (!mark.subtype.includes('block-start') || this.#holders(mark.seq - 1).length < 2) return false
    return this.#endingAt(mark.seq).some(({ marks }) => !isAnswer(marks.at(-1) ?? mark))
  }

  /** Whether `mark` takes a seq that the writer of the row before it has used, and suits no other writer. */
  mayStepBack(before: Mark | undefined, mark: Mark) {
    const latest = this.#latest
    if (!latest || !mark.count || latest.marks.at(-1) !== before || this.isAwaited(mark)) return false
    return this.#holders(mark.seq).some(([held, strand]) => strand === latest && !onlyCloses([held]))
  }

  add(mark: Mark) {
    if (mark.stepsBack) this.#report.add('out-of-order', mark, { expected: this.#latest?.end ?? 0, got: mark.seq })
    const strand = (mark.count && !mark.stepsBack ? this.#strandFor(mark) : this.#latest) ?? this.#begin(mark)
    strand.marks.push(mark)
    this.#latest = strand
    if (mark.count === 0) return
    this.#setEnd(strand, endOf(mark))
    this.end = Math.max(this.end, strand.end)
    for (let bucket = Math.floor(mark.seq / BUCKET_SEQS); bucket * BUCKET_SEQS < strand.end; bucket++) {
      addTo(this.#buckets, bucket, [mark, strand], MAX_RIVALS * BUCKET_SEQS)
    }
  }

  #holders(seq: number) {
    const near = this.#buckets.get(Math.floor(seq / BUCKET_SEQS)) ?? []
    return near.filter(([mark]) => mark.seq <= seq && seq < endOf(mark) && !this.#dropped.has(mark))
  }

  #endingAt(seq: number) {
    return this.#byEnd.get(seq) ?? []
  }

  #setEnd(strand: Strand, end: number) {
    const others = this.#endingAt(strand.end).filter((other) => other !== strand)
    if (others.length) this.#byEnd.set(strand.end, others)
    else this.#byEnd.delete(strand.end)
    strand.end = end
    addTo(this.#byEnd, end, strand, MAX_RIVALS)
  }

  #begin({ seq }: Mark) {
    const strand = { marks: [], start: seq, end: seq, isSecondWriter: this.#holders(seq).length > 0 }
    this.all.push(strand)
    return strand
  }

  #strandFor(mark: Mark) {
    const candidates = this.#endingAt(mark.seq)
    const [only] = candidates
    if (!only) return this.#afterStaleClosers(mark)
    if (candidates.length === 1) {
      this.#successions.add(successionOf(only, mark))
      return only
    }
    // A rival is the other writer's row with this seq. If that one suits a strand well, this row belongs to the other.
    const { rival } = mark
    const scores = candidates.map((strand) => {
      const isSameWrite = mark.time - (strand.marks.at(-1)?.time ?? 0) <= WRITE_WINDOW_MS
      const carriesOn = strand === this.#latest && (isSameWrite || !rival)
      return this.#fit(strand, mark) + Number(carriesOn) - (rival ? this.#fit(strand, rival) : 0)
    })
    return candidates[scores.indexOf(Math.max(...scores))]
  }

  /** A strand that has nothing but closers from the seq of `mark` on, and the index of that row. */
  #closersAt(mark: Mark) {
    if (onlyCloses([mark])) return undefined
    for (const [first, strand] of this.#holders(mark.seq)) {
      const from = first.isCloser ? strand.marks.lastIndexOf(first) : -1
      if (from >= 0 && onlyCloses(strand.marks.slice(from))) return { strand, from }
    }
    return undefined
  }

  /** A writer that was still alive carries on from where another process began to close its turn. */
  #afterStaleClosers(mark: Mark) {
    const found = this.#closersAt(mark)
    if (!found) return undefined
    const { strand, from } = found
    const closers = strand.marks.splice(startOfClosers(strand.marks, from))
    for (const closer of closers) this.#dropped.add(closer)
    this.#report.add('stale-closers', mark, { count: closers.length, expected: strand.end, got: mark.seq })
    this.#setEnd(strand, closers[0]?.seq ?? mark.seq)
    return strand.end === mark.seq ? strand : undefined
  }

  /**
   * How well a row suits the end of a strand. Scores the tests as bits, the first highest. Ties are broken by the
   * squared delay, which pairs the earlier request with the earlier reply.
   */
  #fit(strand: Strand, mark: Mark) {
    const recent = strand.marks.slice(-20)
    const delay = mark.since - (recent.at(-1)?.time ?? 0)
    const isStale = strand.isSecondWriter && strand.marks.length === recent.length && onlyCloses(recent)
    const pair = [...recent.slice(-1), mark]
    const tests = [
      // DSH logs `session/end-seed` when it opens a session. That is between turns, so never beside a row of a step.
      !(pair.some(({ type }) => type === 'session/end-seed') && pair.some(({ place }) => place)),
      // A process that only closed another's turn writes nothing but closers.
      !isStale || mark.isCloser,
      recent.some(({ ids }) => ids?.some((id) => mark.ids?.includes(id))),
      delay >= 0,
      this.#successions.has(successionOf(strand, mark)),
      // Both are in the same step of the same turn.
      mark.place !== undefined &&
        mark.type !== 'step/start' &&
        recent.findLast(({ place }) => place)?.place === mark.place,
      delay <= SAME_TICK_MS,
      delay <= WRITE_WINDOW_MS,
    ]
    return tests.reduce((score, passes) => 2 * score + Number(passes), 0) - Math.min(0.9, (delay / LONG_DELAY_MS) ** 2)
  }
}
