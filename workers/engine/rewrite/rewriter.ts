import type { Header } from '../api/types.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, markChanged, markRenumbered } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import { Context } from '../mend/context.ts'
import type { Sink } from '../mend/log-pass.ts'
import { type Mended, Mender } from '../mend/mender.ts'
import { RestartPass } from '../pass-hints.ts'
import { Report } from '../report.ts'

/**
 * Changes a log that is already valid. It may alter entries, leave them out, or add some (`makeEntry`).
 * Whatever a transform was given is written from its values, never from the stored bytes.
 * The mender runs again afterwards, so numbers, references and closers follow by themselves.
 * A reply that goes must take its `sources` with it, or its text stays in the log.
 */
export interface Transform {
  /** Called with at most one step at a time. References name entries by their `seq`. */
  segment(entries: Entry[]): Entry[]
  /** Entries to add at the end. */
  finish?(): Entry[]
  /** The log is to be continued. If it has no system message, DSH would put one after the others, and then refuse it. */
  needsSystemHead?: true
  /** Tells it that it will not be given the start of the log. Unless it answers true, the whole log is read after all. */
  resume?(): boolean
}

export const without = (goes: (entry: Entry) => boolean): Transform => ({
  segment: (entries) => entries.filter((entry) => !goes(entry)),
})

export interface Rewrite {
  /** Header fields to replace. */
  header?: Partial<Pick<Header, 'id' | 'cwd' | 'agentPreset' | 'parentSession'>>
  /** Called anew for each pass over the input. */
  makeTransforms?: (header: Header, dialect: Dialect) => Transform[]
}

/** The session that an event says it belongs to. DSH refuses the log if that is another than the header's. */
export function sessionNamedBy({ kind, type, data }: Entry) {
  const namesOne = kind === 'session-log-deepseek/delivery-accepted' || type.startsWith('feedback/message-')
  return namesOne && 'sessionId' in data ? data.sessionId : undefined
}

/** Stands between the mender and whatever stores the result. */
export class Rewriter implements Sink {
  readonly #rewrite: Rewrite
  readonly #oldId: string
  readonly #transforms: Transform[]
  readonly #second?: Mender
  readonly #store: (entry: Entry, dialect: Dialect) => void
  readonly #dialect: Dialect

  /** `resumed` is the mender before this one, if it does not begin at the start of the log. */
  constructor(header: Header, rewrite: Rewrite, store: (entry: Entry, dialect: Dialect) => void, resumed?: Mender) {
    this.#rewrite = rewrite
    this.#oldId = header.id
    this.#store = store
    this.#dialect = dialectOf(header.version)
    this.#transforms = rewrite.makeTransforms?.(header, this.#dialect) ?? []
    if (this.#transforms.length === 0) return
    const needsHead = this.#dialect.hasSystemMessages && this.#transforms.some((each) => each.needsSystemHead)
    // This mender has no second pass in which to find these out. Both may change the start of the log.
    const passHints = { cancelsAtFork: true, systemHead: needsHead || undefined } as const
    const mayCancel = !this.#dialect.inheritsQueue && (header.isSeeded === true || header.seedLength !== undefined)
    if (resumed && (needsHead || mayCancel || !this.#transforms.every((each) => each.resume?.())))
      throw new RestartPass()
    const sink = { add: (segment: Entry[]) => this.#write(segment) }
    // So far neither mender has had anything to change, so this one stands where the first does.
    this.#second = resumed?.copyFor(sink, passHints) ?? new Mender(new Context(header, new Report(), passHints), sink)
  }

  /** The id of the session that is written. */
  get id() {
    return this.#rewrite.header?.id ?? this.#oldId
  }

  add(segment: Entry[]): void {
    if (!this.#second) return this.#write(segment)
    for (const entry of segment) {
      Object.assign(entry, { origin: entry.seq, gap: undefined })
      markRenumbered(entry)
    }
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
    const { id } = this
    for (const entry of segment) {
      if (id !== this.#oldId && sessionNamedBy(entry) === this.#oldId) {
        Object.assign(entry.data, { sessionId: id })
        markChanged(entry)
      }
      this.#store(entry, this.#dialect)
    }
  }
}
