// A loose match quotes lines otherwise than the file writes them. Where the model changes part of such a line, the
// rest has to stay as the file has it: a curly quote that is straightened can end a string.
import { diffArrays } from 'diff'
import { quote, Refusal } from '../refusal.ts'

/** A line that the edit takes out. */
export interface RemovedLine {
  quoted: string
  actual: string
}

interface Line {
  margin: string
  body: string
  tail: string
  /** Words and single other characters. Together they are the body. */
  tokens: string[]
  words: Set<string>
  /** The body with every word taken out. */
  frame: string
}

const SPACES = ' \t\u00A0\u2007\u202F'
const WORD = /[\p{L}\p{N}_]+/gu
const TOKEN = new RegExp(`${WORD.source}|[^]`, 'gu')
const MAX_COMPARISONS = 250_000
const MAX_CHANGED_TOKENS = 500

function toLine(text: string): Line {
  let [start, end] = [0, text.length]
  while (start < end && SPACES.includes(text.charAt(start))) start++
  while (start < end && SPACES.includes(text.charAt(end - 1))) end--
  const body = text.slice(start, end)
  const [margin, tail] = [text.slice(0, start), text.slice(end)]
  const words = new Set(body.match(WORD))
  return { margin, body, tail, tokens: body.match(TOKEN) ?? [], words, frame: body.replace(WORD, '') }
}

const sharedWords = (line: Line, words: ReadonlySet<string>) => [...line.words].filter((word) => words.has(word)).length

/** Above 0 if `added` can be a rewording of `quoted`. */
function likeness(quoted: Line, added: Line): number {
  if (!quoted.body || !added.body) return 0
  const shared = sharedWords(quoted, added.words)
  const sameFrame = quoted.frame === added.frame
  const isRelated = sameFrame || (shared > 0 && shared * 2 >= Math.min(quoted.words.size, added.words.size))
  return isRelated ? (2 * shared) / (quoted.words.size + added.words.size || 1) + (sameFrame ? 0.25 : 0) : 0
}

/** For each quoted line that was reworded, the index of what it became. The most alike are paired first. */
function pairUp(quoted: Line[], added: Line[]): Map<number, number> {
  const reach = Math.ceil(MAX_COMPARISONS / 2 / quoted.length)
  const pairs = quoted.flatMap((line, from) => {
    const first = Math.max(0, from - reach)
    return added
      .slice(first, from + reach)
      .map((other, at) => ({ from, to: first + at, score: likeness(line, other) }))
      .filter(({ score }) => score > 0)
  })
  pairs.sort((a, b) => b.score - a.score || Math.abs(a.from - a.to) - Math.abs(b.from - b.to))
  const [partners, taken] = [new Map<number, number>(), new Set<number>()]
  for (const { from, to } of pairs) {
    if (partners.has(from) || taken.has(to)) continue
    partners.set(from, to)
    taken.add(to)
  }
  return partners
}

/** The added tokens, with the file's in place of those that stayed. Undefined if that could be done in another way. */
function align(quoted: string[], actual: string[], added: string[]): string[] | undefined {
  const parts = diffArrays(quoted, added, { maxEditLength: MAX_CHANGED_TOKENS })
  const [dropped, typed] = [new Set<string>(), new Set<string>()]
  let at = 0
  const tokens = parts?.flatMap(({ value, added: isAdded, removed }) => {
    if (isAdded) return value.map((token) => (typed.add(token), token))
    const own = actual.slice(at, (at += value.length))
    if (!removed) return own
    for (const [index, token] of value.entries()) if (token !== own[index]) dropped.add(token)
    return []
  })
  // A character that goes in one place and comes in another may have been moved.
  return [...dropped].some((token) => typed.has(token)) ? undefined : tokens
}

function reword(quoted: Line, actual: Line, added: Line): string | undefined {
  if (quoted.body === actual.body) return added.body
  const forwards = align(quoted.tokens, actual.tokens, added.tokens)?.join('')
  const backwards = align(quoted.tokens.toReversed(), actual.tokens.toReversed(), added.tokens.toReversed())
  return forwards === backwards?.reverse().join('') ? forwards : undefined
}

const unclear = (actual: string) =>
  new Refusal(
    'no_match',
    `The file has other quotes, dashes or spaces, and it is not clear which of them are to stay. Quote it exactly: ${quote(actual)}`,
  )

/** The added lines, with what they keep of the removed ones spelled as in the file. Their margins stay as given. */
export function keepUnchanged(removed: readonly RemovedLine[], addedTexts: readonly string[]): string[] {
  const result = [...addedTexts]
  if (removed.every(({ quoted, actual }) => quoted.trimStart() === actual.trimStart())) return result
  const [quotedLines, added] = [removed.map(({ quoted }) => toLine(quoted)), addedTexts.map(toLine)]
  const partners = pairUp(quotedLines, added)
  const paired = new Set(partners.values())
  const others = added.filter((_, index) => !paired.has(index))
  const otherWords = new Set(others.flatMap(({ words }) => [...words]))
  const otherTokens = new Set(others.flatMap(({ tokens }) => tokens))
  const allWords = new Set(added.flatMap(({ words }) => [...words]))

  for (const [from, quoted] of quotedLines.entries()) {
    const actual = toLine(removed[from]?.actual ?? '')
    const respelled = quoted.tokens.filter((token, index) => token !== actual.tokens[index])
    const to = partners.get(from) ?? -1
    const partner = added[to]
    // The line may have been split, or joined to another, and then its characters cannot be followed.
    const isSplit = quoted.tokens.some((token) => otherWords.has(token) && !partner?.words.has(token))
    const isJoined = !partner && quoted.words.size > 0 && sharedWords(quoted, allWords) === quoted.words.size
    const isLost = (token: string) =>
      (isSplit && otherTokens.has(token)) || (isJoined && addedTexts.some((text) => text.includes(token)))
    if (respelled.some(isLost)) throw unclear(actual.body)
    if (!partner) continue
    const body = reword(quoted, actual, partner)
    if (body === undefined) throw unclear(actual.body)
    result[to] = partner.margin + body + (partner.tail === quoted.tail ? actual.tail : partner.tail)
  }
  return result
}
