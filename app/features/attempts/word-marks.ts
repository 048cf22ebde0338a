import { diffArrays } from 'diff'
import type { TranscriptPart } from '../../../workers/engine/api/transcript.ts'

const TIME_LIMIT_MS = 300
/** Chinese has no spaces, so each of its characters is a word. */
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}_])+|\s+|./gsu

export type Marked = { text: string; differs: boolean }[]

const wordsOf = (parts: TranscriptPart[]) =>
  parts.flatMap(({ text }, part) => (text.match(WORD) ?? []).map((word) => ({ word, part })))

/** For each side, each part's text with what the other side lacks. Texts too unlike to align differ as a whole. */
export function markDifferences(left: TranscriptPart[], right: TranscriptPart[]): [Marked[], Marked[]] {
  const words = [wordsOf(left), wordsOf(right)] as const
  const [a, b] = words.map((side) => side.map(({ word }) => word)) as [string[], string[]]
  const changes = diffArrays(a, b, { timeout: TIME_LIMIT_MS })

  function marksOf(side: 0 | 1, parts: TranscriptPart[]) {
    const own = changes?.filter((change) => !(side ? change.removed : change.added))
    const differing = own?.flatMap(({ added, removed, value }) => value.map(() => added || removed))
    const marked = parts.map((): Marked => [])
    for (const [at, { word, part }] of words[side].entries()) {
      const [runs = [], differs] = [marked[part], differing?.[at] ?? true]
      const last = runs.at(-1)
      if (last?.differs === differs) last.text += word
      else runs.push({ text: word, differs })
    }
    return marked
  }
  return [marksOf(0, left), marksOf(1, right)]
}
