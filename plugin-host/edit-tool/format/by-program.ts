import { type LineEdit, narrow } from '../text/line-edit.ts'
import { Revision } from '../text/revision.ts'
import { Text, toLf } from '../text/text.ts'

/** An edit that keeps the number of lines is taken to keep each line's place. */
const lineByLine = (edit: LineEdit): LineEdit[] =>
  edit.lines.length === edit.end - edit.start
    ? edit.lines.map((line, index) => ({ start: edit.start + index, end: edit.start + index + 1, lines: [line] }))
    : [edit]

/**
 * Formats with a program that takes whole files. A file that was formatted stays so. In any other, only the lines that
 * the revision changed are.
 */
export async function formatByProgram(
  format: (body: string) => Promise<string>,
  revision: Revision,
): Promise<Revision> {
  const { base, text, changes } = revision
  const output = await format(text.body)
  // Some print nothing for a file that they leave alone.
  if (!output || output === text.body) return revision
  if (!base.count) return Revision.between(base, new Text(text.bom + output))

  const formatted = new Text(output)
  const isSame = (a: string, b: string) => toLf(a) === toLf(b)
  const edits = narrow(text.lines, formatted.lines).flatMap(lineByLine)
  const own = edits.filter(({ start, end }) => changes.some(({ after }) => after.start <= start && end <= after.end))
  const endsAlike = formatted.hasFinalNewline === text.hasFinalNewline
  if (!edits.length && endsAlike) return revision
  const isAllOwn = own.length === edits.length && (endsAlike || changes.at(-1)?.after.end === text.count)
  if (isAllOwn || isSame(await format(base.body).catch(() => ''), base.body)) {
    return revision.rewrite({ edits, finalNewline: formatted.hasFinalNewline })
  }

  const touches = ({ start, end }: LineEdit) => changes.some(({ after }) => after.start < end && start < after.end)
  const partial = own.length ? revision.rewrite({ edits: own }) : revision
  // Half of a formatter's work could change the meaning. It has not, if the whole comes out the same again.
  const isSafe = async () => !own.length || isSame(await format(partial.text.body).catch(() => ''), output)
  if (edits.filter(touches).length <= own.length && (await isSafe())) return partial
  throw new Error('that would change other lines too')
}
