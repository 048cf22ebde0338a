import { parseArgs } from 'node:util'
import { pathOfArgument, withHome } from './dsh-home.ts'

const VALUE = { type: 'string' } as const
/** The options of `check`, `repair` and `share` that take a value, which must not be taken for a log. */
const OPTIONS = {
  out: { ...VALUE, short: 'o' },
  cwd: VALUE,
  preset: VALUE,
  'drop-attachment': VALUE,
  mask: VALUE,
  unmask: VALUE,
}
const FOLDER_OPTIONS = ['out', 'cwd']

/** Spells out `~` and session ids. `paths` are the logs and folders to read. A term to mask stays as it is. */
export function withPaths(given: string[]) {
  const [args, paths] = [[...given], [] as string[]]
  for (const token of parseArgs({ args: given, options: OPTIONS, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') paths.push((args[token.index] = pathOfArgument(token.value)))
    else if (token.kind === 'option' && token.value && FOLDER_OPTIONS.includes(token.name)) {
      if (token.inlineValue) args[token.index] = `--${token.name}=${withHome(token.value)}`
      else args[token.index + 1] = withHome(token.value)
    }
  }
  return { args, paths }
}
