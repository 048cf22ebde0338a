import { checkResultSize, MAX_LINES } from '../text/limits.ts'
import { type LineEdit, narrow } from '../text/line-edit.ts'
import type { Splice, Text } from '../text/text.ts'

/** The line edits for ascending splices. Their offsets are in the second text, which is the first with LF endings. */
export function toLineEdits(text: Text, { body: content, starts }: Text, splices: Iterable<Splice>) {
  const edits: LineEdit[] = []
  let finalNewline: boolean | undefined
  const endOf = (line: number) => (starts[line + 1] ?? content.length + 1) - 1
  let [first, last, copied] = [0, 0, 0]
  let rewritten: string | undefined
  let [lines, characters, count] = [0, content.length, 0]

  // Splices that touch the same line are gathered in `rewritten`, and become edits together.
  const flush = (pending: string) => {
    const before = content.slice(starts[first], endOf(last)).split('\n')
    const after = (pending + content.slice(copied, endOf(last))).split('\n', MAX_LINES + 2)
    if (last === starts.length - 1) {
      finalNewline = after.at(-1) === ''
      if (finalNewline) after.pop()
      if (before.at(-1) === '') before.pop()
    }
    for (const edit of narrow(before, after, first)) {
      if (edit.end === last + 1 && edit.end > edit.start) edit.lastEnding = text.ending(last)
      edits.push(edit)
    }
    checkResultSize({ lines: (lines += after.length) })
  }
  for (const { from, to, insert } of splices) {
    if (rewritten === undefined || from > endOf(last)) {
      if (rewritten !== undefined) flush(rewritten)
      while (endOf(last) < from) last++
      first = last
      copied = starts[last] ?? 0
      rewritten = ''
    }
    checkResultSize({ characters: (characters += insert.length - (to - from)) })
    count++
    rewritten += content.slice(copied, from) + insert
    copied = to
    while (endOf(last) < to) last++
  }
  if (rewritten !== undefined) flush(rewritten)
  return { edits, finalNewline, count }
}
