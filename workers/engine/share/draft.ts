// The allowed part of a log, not masked yet. It is read once, and every review and export starts from it.
import type { Header } from '../api/types.ts'
import { encodeText } from '../container/bytes.ts'
import { keep } from '../container/store.ts'
import type { Entry } from '../format/events.ts'
import { MIB } from '../limits.ts'
import { isList, isObject } from '../json.ts'

/** Beyond this much text, the rest waits in the store. */
const MEMORY_CHARS = 64 * MIB
const BATCH_CHARS = MIB

/** Unlike `structuredClone`, it shares the texts. */
export function copyOf<Value>(value: Value): Value {
  if (isList(value)) return value.map(copyOf) as Value
  if (!isObject(value)) return value
  const copy = { ...value } as Record<string, unknown>
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyOf(copy[key])
  return copy as Value
}

function charsIn(value: unknown): number {
  if (typeof value === 'string') return value.length
  let chars = 16
  if (typeof value === 'object' && value) for (const member of Object.values(value)) chars += charsIn(member)
  return chars
}

export class Draft {
  readonly header: Header
  /** A batch is a list of segments. */
  readonly #batches: (Entry[][] | Promise<Blob>)[] = []
  #open: Entry[][] = []
  #openChars = 0
  #chars = 0

  constructor(header: Header) {
    this.header = header
  }

  add(segment: Entry[]) {
    this.#open.push(segment)
    for (const { data } of segment) this.#openChars += charsIn(data)
    if (this.#openChars < BATCH_CHARS) return
    this.#chars += this.#openChars
    this.#batches.push(this.#chars > MEMORY_CHARS ? keep(encodeText(JSON.stringify(this.#open))) : this.#open)
    this.#open = []
    this.#openChars = 0
  }

  /** `use` gets copies, which it may change. `between` is awaited after each batch. */
  async replay(use: (segment: Entry[]) => void, between: (fraction: number) => Promise<void>) {
    const batches = [...this.#batches, this.#open]
    for (const [at, batch] of batches.entries()) {
      if (isList(batch)) for (const segment of batch) use(copyOf(segment))
      else for (const segment of JSON.parse(await (await batch).text()) as Entry[][]) use(segment)
      await between((at + 1) / batches.length)
    }
  }
}
