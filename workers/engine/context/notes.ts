// What the model reads in the place of a result. The user may untick any other cut, or undo the later turns, so a note
// says only what stays true whatever else happens: it never points to a text further down.
import type { CutReason } from '../api/context.ts'
import { type Kept, TO_FREE_CONTEXT, withoutMiddle } from '../api/trim.ts'
import type { Nature } from './tools.ts'

export type ResultReason = Exclude<CutReason, 'arguments'>

const NOTHING: Kept = { head: 0, tail: 0 }
const BOTH_ENDS: Kept = { head: 600, tail: 400 }
const KEPT: Record<ResultReason, Kept> = {
  outdated: NOTHING,
  repeated: NOTHING,
  failed: { head: 250, tail: 350 },
  large: BOTH_ENDS,
  unsure: BOTH_ENDS,
}

const READ_AGAIN = 'Read the file again if you need its current text.'
const ASK = 'The user still has the full output. Ask for it if you need it.'
const WAY_BACK: Record<Nature, string> = {
  read: READ_AGAIN,
  change: READ_AGAIN,
  lookup: 'Repeat the call if you need the full output.',
  command: 'If you need the full output, run it again, provided that is safe.',
  unsure: ASK,
  irreplaceable: ASK,
}

const REMOVED = `removed ${TO_FREE_CONTEXT}`
/** No shortened result is longer, so a file that merely quotes a note is not taken for one. */
const LONGEST_SHORTENED = 3000
export const isShortened = (text: string) => text.length < LONGEST_SHORTENED && text.includes(REMOVED)

/** DSH's own lines on how a command ended, and on where it stored the whole output. */
const STATUS_LINE =
  /^(?:\[(?:exit code|timed out|killed by|stopped|output truncated|sandbox)\b.{0,300}\]|\(.{0,80}Full formatted result stored at: .{1,400}\))$/gm
const MOST_STATUS_LINES = 3

export function shortened(text: string, reason: ResultReason, { name, nature }: { name: string; nature: Nature }) {
  const kept = KEPT[reason]
  if (text.length <= kept.head + kept.tail) return text
  return withoutMiddle(text, kept, (removed) => {
    const same = reason === 'repeated' ? ` It was the same as that of another ${name} call.` : ''
    const note =
      kept === NOTHING
        ? `[This output of ${removed.length} characters was ${REMOVED}.${same} ${WAY_BACK[nature]}]`
        : `[… ${removed.length} characters of this output were ${REMOVED}. ${WAY_BACK[nature]} …]`
    const status = nature === 'read' ? [] : (removed.match(STATUS_LINE) ?? [])
    return [note, ...status.slice(-MOST_STATUS_LINES)].join('\n')
  })
}
