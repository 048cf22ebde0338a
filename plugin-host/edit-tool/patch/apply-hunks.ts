import type { Blocks } from '../blocks/blocks.ts'
import { Ladder } from '../match/ladder.ts'
import { Reindenter } from '../match/reindent.ts'
import { within } from '../refusal.ts'
import { type LineEdit, narrow, type Rewrite } from '../text/line-edit.ts'
import type { Text } from '../text/text.ts'
import { Anchors } from './anchors.ts'
import type { Hunk } from './hunks.ts'
import { type Placement, placeHunks } from './placement.ts'

export function applyHunks(text: Text, blocks: Blocks, hunks: readonly Hunk[], fuzzy: boolean): Rewrite {
  const notes: string[] = []
  const unmarked = hunks.map((hunk) => ({
    ...hunk,
    rows: hunk.rows.map(({ kind, text: row }) => ({ kind, text: text.withoutBom(row) })),
  }))
  const ladder = new Ladder(text, fuzzy)
  const edits = placeHunks(ladder, new Anchors(ladder, blocks), unmarked).flatMap((placement) =>
    within(placement.name, () => editsOf(text, placement, notes)),
  )
  const newline = hunks.find(({ noNewline }) => noNewline.before !== noNewline.after)?.noNewline
  return { edits, notes, finalNewline: newline?.before }
}

function editsOf(text: Text, { hunk, name, quoted, start, rung }: Placement, notes: string[]): LineEdit[] {
  const added = hunk.rows.flatMap((row) => (row.kind === '+' ? [row.text] : []))
  const layout = rung.ignores ? new Reindenter(text, start, quoted, added) : undefined
  if (rung.ignores) {
    notes.push(`${name} matched ignoring ${rung.ignores}${layout?.style ? `; new lines use ${layout.style}` : ''}`)
  }
  if (quoted.length && hunk.line !== undefined && hunk.line !== start + 1) {
    notes.push(`${name} was found at line ${start + 1}, not ${hunk.line}`)
  }

  const runs: (LineEdit & { lines: string[] })[] = []
  let at = start
  for (const row of hunk.rows) {
    if (row.kind === ' ') {
      at++
      continue
    }
    let run = runs.at(-1)
    if (run?.end !== at) runs.push((run = { start: at, end: at, lines: [] }))
    if (row.kind === '-') run.end = ++at
    else run.lines.push(row.text)
  }
  // Compared as quoted, so that a row that is removed and added again keeps the file's bytes.
  const edits = runs.flatMap((run) => narrow(quoted.slice(run.start - start, run.end - start), run.lines, run.start))
  return layout ? layout.adapt(edits, start) : edits
}
