const HEAD_CHARACTERS = 1400
const TAIL_CHARACTERS = 600
/** A cut moves this far to fall on the end of a line. */
const SLACK_CHARACTERS = 200

/** Below this, the note would take back most of what trimming saves. */
export const TRIMMED_FROM_CHARACTERS = 2400

/** Keeps the start and the end, where a command's output says what ran and how it ended. The note is for the model. */
export function trimmed(text: string) {
  if (text.length < TRIMMED_FROM_CHARACTERS) return text
  const head = text
    .slice(0, HEAD_CHARACTERS)
    .replace(new RegExp(`\\n.{0,${SLACK_CHARACTERS}}$|\\p{Surrogate}$`, 'u'), '')
  const tail = text
    .slice(-TAIL_CHARACTERS)
    .replace(new RegExp(`^.{0,${SLACK_CHARACTERS}}\\r?\\n|^\\p{Surrogate}`, 'u'), '')
  return `${head}\n[… ${text.length - head.length - tail.length} characters trimmed …]\n${tail}`
}
