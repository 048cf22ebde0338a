/** How many characters stay at the start of a text, and at its end. */
export interface Kept {
  head: number
  tail: number
}

const TRIM_KEEPS: Kept = { head: 1400, tail: 600 }
/** A cut moves this far to fall on the end of a line. */
const SLACK_CHARACTERS = 200
const PART_LINE_AT_END = new RegExp(`\\n.{0,${SLACK_CHARACTERS}}$|\\p{Surrogate}$`, 'u')
const PART_LINE_AT_START = new RegExp(`^.{0,${SLACK_CHARACTERS}}\\r?\\n(?=\\s*\\S)|^\\p{Surrogate}`, 'u')

/** Below this, the note would take back most of what trimming saves. */
export const TRIMMED_FROM_CHARACTERS = 2400

/** Puts a note in the place of the middle of a text. `text` must be longer than what is kept. */
export function withoutMiddle(text: string, kept: Kept, noteOf: (removed: string) => string) {
  const head = text.slice(0, kept.head).replace(PART_LINE_AT_END, '')
  const tail = text.slice(text.length - kept.tail).replace(PART_LINE_AT_START, '')
  return [head, noteOf(text.slice(head.length, text.length - tail.length)), tail].filter(Boolean).join('\n')
}

/** In every note that stands for text which was cut only to save room. */
export const TO_FREE_CONTEXT = 'later to free context'
const FREEING_NOTE = new RegExp(`\\n?\\[(?:… |This output of )(\\d+) characters .{0,40}${TO_FREE_CONTEXT}`)

/** Whether `after` is `before` with such a note for a stretch of it, and no other change. Such a cut hides no secret. */
export function isCutOf(before: string, after: string) {
  const note = FREEING_NOTE.exec(after)
  if (!note) return false
  return before.startsWith(after.slice(0, note.index)) && after.endsWith(before.slice(note.index + Number(note[1])))
}

/** Keeps the start and the end, where a command's output says what ran and how it ended. The note is for the model. */
export const trimmed = (text: string) =>
  text.length < TRIMMED_FROM_CHARACTERS
    ? text
    : withoutMiddle(text, TRIM_KEEPS, ({ length }) => `[… ${length} characters trimmed …]`)
