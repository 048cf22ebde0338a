// Rows that are cut, glued together or malformed.
import { aFrame, aPrompt, asText, choose, editFrames, middle } from '../edits.ts'
import { jsonl, rowsOf, zframe } from '../storage.ts'

const cutRow = (log, victim, length = 60) =>
  editFrames(log, (frames) => {
    const isVictim = ({ seq }) => seq === victim.seq
    const frame = frames.find(({ rows }) => rows.some(isVictim))
    const lines = frame.rows.map((row) => (isVictim(row) ? `${JSON.stringify(row).slice(0, length)}\n` : jsonl([row])))
    frame.bytes = zframe(lines.join(''))
    frame.rows = frame.rows.filter((row) => !isVictim(row))
  })

export const truncatedPromptRow = (log, rng) => cutRow(log, aPrompt(log, rng))
export const truncatedResultRow = (log, rng) => cutRow(log, choose(log, rng, 'tool/result'))
export const truncatedReplyRow = (log, rng) => cutRow(log, choose(log, rng, 'assistant/message'), rng.int(20, 400))

/** A plain file that stops inside a row, perhaps inside a character. */
export function textCutMidRow(log, rng) {
  const rows = rowsOf(log)
  const at = rows.length - rng.int(1, rows.length >> 2)
  const cut = Buffer.from(JSON.stringify(rows[at]))
  const whole = rows.slice(0, at)
  return asText(log, Buffer.concat([Buffer.from(jsonl(whole)), cut.subarray(0, rng.int(1, cut.length - 1))]), whole)
}

export const gluedRows = (log, rng) =>
  editFrames(log, (frames) => {
    const frame = frames[aFrame(frames, rng)]
    frame.bytes = zframe(jsonl(frame.rows).trimEnd())
  })

/** A write to a plain file stopped inside a row, and the next write follows on the same line. */
export function cutRowGluedToNext(log, rng) {
  const rows = rowsOf(log)
  const at = rows.indexOf(
    middle(
      rng,
      rows.filter((_, index) => rows[index + 1]?.surfaceOp),
    ),
  )
  const lines = rows.map((row) => jsonl([row]))
  lines[at] = lines[at].slice(0, rng.int(1, lines[at].length - 2))
  return asText(log, lines.join(''), rows.toSpliced(at, 1))
}

export function malformedPackedRow(log, rng) {
  if (log.version > 1) return null
  const isPacked = (row) => row.data?.dt
  return editFrames(log, (frames) => {
    const frame = middle(
      rng,
      frames.filter(({ rows }) => rows.some(isPacked)),
    )
    frame.rows.find(isPacked).data.dt.pop()
    frame.bytes = zframe(frame.rows)
  })
}

export function extraEnvelopeField(log, rng) {
  aPrompt(log, rng).editedBy = 'script'
  return log
}
