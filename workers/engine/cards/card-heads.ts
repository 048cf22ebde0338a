// What is needed of every card at once. As numbers in one array, it is stored and reopened in one copy.
import type { Card, CardKind, CardState } from '../api/types.ts'

export type CardHead = Pick<Card, 'index' | 'kind' | 'state' | 'turn' | 'seq' | 'tokens' | 'hiddenBy'>

export interface PackedHeads {
  /** The kinds and states, which `fields` gives by their places here. */
  words: string[]
  fields: Uint32Array
}

const FIELDS = 6

export function packHeads(heads: CardHead[]): PackedHeads {
  const words: string[] = []
  const placeOf = (word: string) => (words.includes(word) ? words.indexOf(word) : words.push(word) - 1)
  const fields = new Uint32Array(FIELDS * heads.length)
  for (const { index, kind, state, turn, seq, tokens, hiddenBy } of heads) {
    fields.set([placeOf(kind), placeOf(state), turn, seq, tokens, hiddenBy], FIELDS * index)
  }
  return { words, fields }
}

export function headAt({ words, fields }: PackedHeads, index: number): CardHead {
  const at = FIELDS * index
  if (!Number.isInteger(index) || at < 0 || at >= fields.length) throw new RangeError(`The log has no card ${index}.`)
  const field = (offset: number) => fields[at + offset] ?? 0
  const [kind, state] = [words[field(0)] as CardKind, words[field(1)] as CardState]
  return { index, kind, state, turn: field(2), seq: field(3), tokens: field(4), hiddenBy: field(5) }
}
