// The search language: words and "phrases" that must all occur, and filters on a card's fields.
import type { Card, CardPart } from '../api/types.ts'

export interface Search {
  passes: (card: Card) => boolean
  hasFilters: boolean
  hasTerms: boolean
  /** A quick test on a card's undecoded JSON. It has no false negatives. */
  mayMatch: (json: string) => boolean
  matches: (label: string, parts: CardPart[]) => boolean
}

const TOKEN = /(?:(role|tool|turn|tokens|is):)?(?:"([^"]*)"?|(\S+))/gi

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

const patternOf = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** JSON may spell other characters with escapes, so only a term's longest plain run is sure to be there. */
function surePatternOf(term: string) {
  const longest = term.split(/[^ !#-.0-9;-[\]-~\u0080-\uffff]|[ ,]/).reduce((a, b) => (b.length > a.length ? b : a))
  return new RegExp(`${patternOf(longest)}|\\\\u(?!00[01])`, 'i')
}

export function parseSearch(text: string): Search {
  const filters: ((card: Card) => boolean)[] = []
  const terms: string[] = []
  for (const [, name, phrase, word] of text.matchAll(TOKEN)) {
    const value = phrase ?? word ?? ''
    if (name) filters.push(filterOf(name.toLowerCase(), value.toLowerCase()))
    else if (value) terms.push(value)
  }
  const exact = terms.map((term) => new RegExp(patternOf(term), 'i'))
  const sure = terms.map(surePatternOf)
  return {
    passes: (card) => filters.every((filter) => filter(card)),
    hasFilters: filters.length > 0,
    hasTerms: terms.length > 0,
    mayMatch: (json) => sure.every((pattern) => pattern.test(json)),
    matches(label, parts) {
      const texts = [label, ...parts.map((part) => ('text' in part ? part.text : (part.attachment.name ?? '')))]
      return exact.every((pattern) => texts.some((candidate) => pattern.test(candidate)))
    },
  }
}
