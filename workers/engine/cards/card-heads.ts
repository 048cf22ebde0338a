// What is needed of every card at once. As numbers in one array, it is saved, stored and reopened in one copy.
import type { Card, CardKind, CardState } from '../api/types.ts'
import { firstIndexWhere } from '../sorted.ts'

export type CardHead = Pick<Card, 'index' | 'kind' | 'state' | 'turn' | 'seq' | 'tokens' | 'hiddenBy'>

export interface PackedHeads {
  /** The kinds and states, which `fields` gives by their places here. */
  words: string[]
  fields: Uint32Array
}

const FIELDS = 6

/** The heads of a log that is being read. */
export class HeadList implements PackedHeads {
  readonly words: string[] = []
  fields = new Uint32Array(FIELDS * 256)
  private readonly seqs: number[] = []

  get length() {
    return this.seqs.length
  }

  /** Heads come in the order of their seqs, and each has the next index. */
  add(head: CardHead) {
    if (FIELDS * this.seqs.push(head.seq) > this.fields.length) {
      const full = this.fields
      this.fields = new Uint32Array(2 * full.length)
      this.fields.set(full)
    }
    this.write(head)
  }

  change(index: number, changes: Partial<CardHead>) {
    this.write({ ...headAt(this, index), ...changes })
  }

  /** The index of the first card with this seq or a later one. */
  firstFrom(seq: number) {
    return firstIndexWhere(this.seqs, (other) => other >= seq)
  }

  /** A reply may have a card for its reasoning and one for its text, or none. */
  ofSeq(seq: number) {
    const heads: CardHead[] = []
    for (let index = this.firstFrom(seq); this.seqs[index] === seq; index++) heads.push(headAt(this, index))
    return heads
  }

  packed(): PackedHeads {
    return { words: this.words, fields: this.fields.slice(0, FIELDS * this.length) }
  }

  private write({ index, kind, state, turn, seq, tokens, hiddenBy }: CardHead) {
    let at = FIELDS * index
    for (const field of [this.placeOf(kind), this.placeOf(state), turn, seq, tokens, hiddenBy])
      this.fields[at++] = field
  }

  private placeOf(word: string) {
    const place = this.words.indexOf(word)
    return place < 0 ? this.words.push(word) - 1 : place
  }
}

export function headAt({ words, fields }: PackedHeads, index: number): CardHead {
  const at = FIELDS * index
  if (!Number.isInteger(index) || at < 0 || at >= fields.length) throw new RangeError(`The log has no card ${index}.`)
  const field = (offset: number) => fields[at + offset] ?? 0
  const [kind, state] = [words[field(0)] as CardKind, words[field(1)] as CardState]
  return { index, kind, state, turn: field(2), seq: field(3), tokens: field(4), hiddenBy: field(5) }
}
