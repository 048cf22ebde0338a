import type { Header } from '../api/types.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, markChanged } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import { Context } from '../mend/context.ts'
import type { Sink } from '../mend/log-pass.ts'
import { type Mended, Mender } from '../mend/mender.ts'
import { Report } from '../report.ts'

/**
 * Changes a log that is already valid. It may alter entries (and must then `markChanged` them), leave them out, or
 * add some (`makeEntry`). The mender runs again afterwards, so numbers, references and closers follow by themselves.
 * A reply that goes must take its `sources` with it, or its text stays in the log.
 */
export interface Transform {
  /** Called with at most one step at a time. References name entries by their `seq`. */
  segment(entries: Entry[]): Entry[]
  /** Entries to add at the end. */
  finish?(): Entry[]
}

export interface Rewrite {
  /** Header fields to replace. */
  header?: Partial<Pick<Header, 'id' | 'cwd' | 'agentPreset' | 'parentSession'>>
  /** Called anew for each pass over the input. */
  makeTransforms?: (header: Header, dialect: Dialect) => Transform[]
}

/** Stands between the mender and whatever stores the result. */
export class Rewriter implements Sink {
  readonly #rewrite: Rewrite
  readonly #oldId: string
  readonly #transforms: Transform[]
  readonly #second?: Mender
  readonly #store: (entry: Entry, dialect: Dialect) => void
  readonly #dialect: Dialect

  constructor(header: Header, rewrite: Rewrite, store: (entry: Entry, dialect: Dialect) => void) {
    this.#rewrite = rewrite
    this.#oldId = header.id
    this.#store = store
    this.#dialect = dialectOf(header.version)
    this.#transforms = rewrite.makeTransforms?.(header, this.#dialect) ?? []
    if (this.#transforms.length) {
      this.#second = new Mender(new Context(header, new Report(), {}), (segment) => this.#write(segment))
    }
  }

  /** A transform may hold entries back. */
  get forgets() {
    return !this.#second
  }

  add(segment: Entry[]): void {
    if (!this.#second) return this.#write(segment)
    for (const entry of segment) Object.assign(entry, { origin: entry.seq, gap: undefined })
    this.#transform(segment, this.#transforms)
  }

  /** `first` is what the mender before this one ended with. */
  finish(first: Mended): Mended {
    this.#transforms.forEach((transform, at) =>
      this.#transform(transform.finish?.() ?? [], this.#transforms.slice(at + 1)),
    )
    const { header, events, surface } = this.#second?.finish() ?? first
    const replaced = Object.entries<string | undefined>(this.#rewrite.header ?? {}).filter(
      ([, value]) => value !== undefined,
    )
    return { header: { ...header, ...Object.fromEntries(replaced) }, events, surface }
  }

  #transform(segment: Entry[], transforms: Transform[]) {
    for (const entry of transforms.reduce((entries, transform) => transform.segment(entries), segment))
      this.#second?.push(entry)
  }

  #write(segment: Entry[]) {
    const { id = this.#oldId } = this.#rewrite.header ?? {}
    for (const entry of segment) {
      const { data } = entry
      const namesItsSession =
        entry.kind === 'session-log-deepseek/delivery-accepted' || entry.type.startsWith('feedback/message-')
      if (namesItsSession && id !== this.#oldId && 'sessionId' in data && data.sessionId === this.#oldId) {
        data.sessionId = id
        markChanged(entry)
      }
      this.#store(entry, this.#dialect)
    }
  }
}
