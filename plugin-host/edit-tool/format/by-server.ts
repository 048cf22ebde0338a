import type { TextEdit } from 'vscode-languageserver-protocol'
import { indentUnit } from '../text/indentation.ts'
import { narrow, type Span } from '../text/line-edit.ts'
import type { Revision } from '../text/revision.ts'
import { countBelow, type Splice, type Text, toLf } from '../text/text.ts'
import { uriOf } from '../lsp/connection.ts'
import { Positions } from '../lsp/positions.ts'
import type { Server } from '../lsp/server.ts'

const MAX_RANGE_REQUESTS = 20

const boundsOf = (text: Text, { start, end }: Span) => ({
  from: text.offset(start),
  to: text.offset(end) - text.ending(end - 1).length,
})

/** Formats the lines that a revision changed. Whatever the server wants to do to other lines is dropped. */
export async function formatChanges(
  server: Server,
  path: string,
  revision: Revision,
  signal: AbortSignal,
): Promise<Revision> {
  const { text } = revision
  const spans = revision.changes.map(({ after }) => after).filter(({ start, end }) => end > start)
  server.documents.show(new Map([[path, text.body]]))
  const splices = await requestSplices(server, path, revision, spans, signal)
  const starts = splices.map(({ from }) => from)

  const edits = spans.flatMap((span) => {
    const { from, to } = boundsOf(text, span)
    let [formatted, copied] = ['', from]
    for (const splice of splices.slice(countBelow(starts, from), countBelow(starts, to + 1))) {
      if (splice.from < copied || splice.to > to) continue
      formatted += text.body.slice(copied, splice.from) + splice.insert
      copied = splice.to
    }
    return narrow(
      text.slice(span.start, span.end),
      toLf(formatted + text.body.slice(copied, to)).split('\n'),
      span.start,
    )
  })
  return edits.length ? revision.rewrite({ edits }) : revision
}

async function requestSplices(
  { connection }: Server,
  path: string,
  { base, text }: Revision,
  spans: Span[],
  signal: AbortSignal,
) {
  const [first, last] = [spans[0], spans.at(-1)]
  if (!first || !last) return []
  const positions = new Positions(text)
  // The new lines are the ones in doubt, so the style is taken from the text before the edit.
  const unit = indentUnit(base, first) ?? indentUnit(text, first) ?? '  '
  const options = { insertSpaces: unit !== '\t', tabSize: unit === '\t' ? 4 : unit.length }
  const ask = async (method: string, span: Span, more = {}): Promise<Splice[]> => {
    const params = { textDocument: { uri: uriOf(path) }, options, ...more }
    const edits = (await connection.request<TextEdit[] | null>(`textDocument/${method}`, params, signal)) ?? []
    const bounds = boundsOf(text, span)
    return edits
      .map(({ range, newText }) => ({
        from: positions.offsetOf(range.start),
        to: positions.offsetOf(range.end),
        insert: newText,
      }))
      .filter(({ from, to }) => from >= bounds.from && to <= bounds.to)
  }

  const whole = { start: first.start, end: last.end }
  const { documentRangeFormattingProvider, documentFormattingProvider } = connection.capabilities
  if (!documentRangeFormattingProvider && !documentFormattingProvider) throw new Error('the server does not format')
  const answers = documentRangeFormattingProvider
    ? (spans.length > MAX_RANGE_REQUESTS ? [whole] : spans).map((span) => {
        const { from, to } = boundsOf(text, span)
        return ask('rangeFormatting', span, {
          range: { start: positions.positionOf(from), end: positions.positionOf(to) },
        })
      })
    : [ask('formatting', whole)]
  return (await Promise.all(answers)).flat().sort((a, b) => a.from - b.from)
}
