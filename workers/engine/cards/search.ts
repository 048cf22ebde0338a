// The search language: words and "phrases" that must all occur, and filters on a card's fields.
import { patternOf, splitSearch } from '../api/search.ts'
import type { Card, CardPart } from '../api/types.ts'
import type { Bytes } from '../container/bytes.ts'
import { mayHold } from './byte-search.ts'

export interface Search {
  passes: (card: Card) => boolean
  hasFilters: boolean
  hasTerms: boolean
  /** A quick test on a card's undecoded JSON. It has no false negatives. */
  mayMatch: (rows: Bytes[]) => boolean
  matches: (label: string, parts: CardPart[]) => boolean
}

function comparison(value: string) {
  const [, operator, digits, thousands] = /^([<>]=?|=)?(\d+(?:\.\d+)?)(k)?$/.exec(value) ?? []
  const bound = Number(digits) * (thousands ? 1000 : 1)
  return (actual: number) =>
    (operator?.startsWith('>') === true && actual > bound) ||
    (operator?.startsWith('<') === true && actual < bound) ||
    ((operator?.endsWith('=') ?? true) && actual === bound)
}

function filterOf(name: string, value: string): (card: Card) => boolean {
  const compares = comparison(value)
  switch (name) {
    case 'role':
      return ({ kind }) => kind === value
    case 'tool':
      return ({ kind, label }) => kind === 'tool' && label.toLowerCase().includes(value)
    case 'turn':
      return ({ turn }) => compares(turn)
    case 'tokens':
      return ({ tokens }) => compares(tokens)
    default:
      return ({ state, isError, repair }) =>
        value === 'error' ? isError === true : value === 'repaired' ? repair !== undefined : state === value
  }
}

export function parseSearch(text: string): Search {
  const { terms, ...split } = splitSearch(text)
  const filters = split.filters.map(([name, value]) => filterOf(name, value))
  const exact = terms.map((term) => new RegExp(patternOf(term), 'i'))
  const quick = terms.map(mayHold)
  return {
    passes: (card) => filters.every((filter) => filter(card)),
    hasFilters: filters.length > 0,
    hasTerms: terms.length > 0,
    mayMatch: (rows) => quick.every((test) => test(rows)),
    matches(label, parts) {
      const texts = [label, ...parts.map((part) => ('text' in part ? part.text : (part.attachment.name ?? '')))]
      return exact.every((pattern) => texts.some((candidate) => pattern.test(candidate)))
    },
  }
}
