import { diffChars, diffLines, diffWordsWithSpace } from 'diff'

export interface DiffPart {
  change: 'same' | 'removed' | 'added'
  text: string
  /** For a long part: how many characters are left out after `text`, and the text that follows them. */
  skipped?: number
  rest?: string
}

const DIFF_TIMEOUT_MS = 60
/** Beyond this, even splitting the texts into words would stall the page. */
const COMPARED_CHARACTERS = 400_000
const KEPT_CHARACTERS = { same: 160, removed: 800, added: 2000 }
const MAX_PARTS = 1000

function sharedLength(a: string, b: string, at: (text: string, count: number) => number, limit: number) {
  let count = 0
  while (count < limit && at(a, count) === at(b, count)) count++
  return count
}

/** The shared start and end, in whole lines. */
function sharedEnds(a: string, b: string) {
  const shorter = Math.min(a.length, b.length)
  const sameStart = sharedLength(a, b, (text, count) => text.charCodeAt(count), shorter)
  const start = sameStart && a.lastIndexOf('\n', sameStart - 1) + 1
  const sameEnd = sharedLength(a, b, (text, count) => text.charCodeAt(text.length - 1 - count), shorter - start)
  const lineEnd = a.indexOf('\n', a.length - sameEnd)
  return { start, end: lineEnd < 0 ? 0 : a.length - lineEnd - 1 }
}

function compare(before: string, after: string, isCode: boolean): DiffPart[] {
  const both = before + after
  const byLine = isCode && before.trimEnd().includes('\n')
  const options = { timeout: DIFF_TIMEOUT_MS }
  const differ = () => {
    if (byLine) return diffLines(before, after, options)
    return /\p{Script=Han}/u.test(both) ? diffChars(before, after, options) : diffWordsWithSpace(before, after, options)
  }
  const changes = before && after && both.length < COMPARED_CHARACTERS ? differ() : undefined
  if (changes && changes.length < MAX_PARTS)
    return changes.map(({ added, removed, value }) => ({
      change: added ? 'added' : removed ? 'removed' : 'same',
      text: value,
    }))
  return [
    { change: 'removed', text: before },
    { change: 'added', text: after },
  ]
}

function shortened(part: DiffPart): DiffPart {
  const { change, text } = part
  const kept = KEPT_CHARACTERS[change]
  if (text.length < 3 * kept) return part
  const [head, rest] = [text.slice(0, kept).toWellFormed(), text.slice(-kept).toWellFormed()]
  return { change, text: head, skipped: text.length - 2 * kept, rest }
}

/** By line for code, by character for Chinese, and otherwise by word. */
export function diffTexts(before: string, after: string, isCode: boolean): DiffPart[] {
  const { start, end } = sharedEnds(before, after)
  const middleOf = (text: string) => text.slice(start, text.length - end)
  const parts: DiffPart[] = [
    { change: 'same', text: before.slice(0, start) },
    ...compare(middleOf(before), middleOf(after), isCode),
    { change: 'same', text: before.slice(before.length - end) },
  ]
  return parts.filter(({ text }) => text).map(shortened)
}
