import { type ParseOptions, printParseErrorCode, visit } from 'jsonc-parser'
import { type Fault, stoppedAt } from './fault.ts'

/** Their readers take comments and trailing commas. */
const LENIENT_FILE =
  /\.jsonc$|(?:^|[\\/])(?:[tj]sconfig[^\\/]*|\.eslintrc|\.?devcontainer|deno|turbo|\.vscode[\\/].+)\.json$/i
const LENIENT = { allowTrailingComma: true, allowEmptyContent: true }
const STRICT = { disallowComments: true }

function firstFault(body: string, options: ParseOptions): Fault | undefined {
  let fault: Fault | undefined
  const describe = (name: string) => name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase()
  visit(body, { onError: (code, at) => (fault ??= stoppedAt(at, describe(printParseErrorCode(code)))) }, options)
  return fault
}

/** A file that had comments or trailing commas `before` may have more. */
export function jsonFaults(body: string, path: string, before: string): Fault[] {
  const strict = firstFault(body, STRICT)
  const isLenient = () =>
    LENIENT_FILE.test(path) || (before.trim() !== '' && firstFault(before, STRICT) && !firstFault(before, LENIENT))
  const fault = strict && isLenient() ? firstFault(body, LENIENT) : strict
  return fault ? [fault] : []
}
