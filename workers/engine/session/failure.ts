import type { ToolOutput } from '../api/messages.ts'
import { endOfText } from '../rows/unread.ts'

const FAILED_COMMAND = /\[(?:exit code: -?[1-9]\d*|killed by signal: \w+)\]$/

/** A shell's result is no error to DSH, whatever the command's exit code. It ends in a note that gives the code. */
export function hasFailed({ isError, content }: Pick<ToolOutput, 'isError' | 'content'>) {
  const last = content.at(-1)
  return isError === true || (last?.type === 'text' && FAILED_COMMAND.test(endOfText(last)))
}
