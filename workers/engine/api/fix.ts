// What Fix and retry would do to a session whose last turn was refused.
import type { FindingCode } from './codes.ts'

export interface FixedMessage {
  turn: number
  role: string
  /** The start of what it holds, and the length of all of it. */
  before: { text: string; length: number }
  after: { text: string; length: number }
}

export interface FixPreview {
  /** A fault that is mended, `overflow` for texts that are trimmed, or `keeps-failing` for messages that are left out. */
  cause: FindingCode
  changes: FixedMessage[]
  /** The turn had done some of its work, so it is continued and not begun again. */
  continues: boolean
}
