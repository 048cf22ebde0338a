#!/usr/bin/env node
import { homedir } from 'node:os'
import { version } from '../../package.json'
import { EXIT, explainSystemError, isSystemError, printError, UsageError } from './output.ts'
import { type Command, helpFor, isCommand, reminderFor } from './usage.ts'

// Each command loads only what it needs.
const COMMANDS: Record<Command, () => Promise<{ run: (args: string[]) => Promise<number> }>> = {
  open: () => import('./open.ts'),
  check: () => import('./check.ts'),
  share: () => import('./share.ts'),
  repair: () => import('./repair.ts'),
}

/** Windows' shells leave `~` as it is, and so do the others in quotes or after `--out=`. A term to mask is no path. */
const withHome = (arg: string, at: number, args: string[]) =>
  args[at - 1] === '--mask' ? arg : arg.replace(/(?<=^|^--(?:out|cwd)=)~(?=$|[/\\])/, () => homedir())

const [name = '', ...args] = process.argv.slice(2)

async function main() {
  if (['--version', '-v'].includes(name)) console.log(version)
  else if (name === 'help') console.log(helpFor(args[0]))
  else if ([name, ...args].some((arg) => arg === '--help' || arg === '-h')) console.log(helpFor(name))
  else if (!isCommand(name)) throw new UsageError(name ? `There is no command "${name}".` : 'Name a command.')
  else {
    const [{ run }, { withSecondCore }] = await Promise.all([COMMANDS[name](), import('./second-core.ts')])
    return withSecondCore(() => run(args.map(withHome)))
  }
  return EXIT.ok
}

process.exitCode = await main().catch((error: unknown) => {
  const { code = '', message, path } = error as NodeJS.ErrnoException
  if (error instanceof UsageError || code.startsWith('ERR_PARSE_ARGS')) {
    printError(message.replace(/ To specify a positional argument.*/s, ''))
    console.error(`\n${reminderFor(name)}`)
  } else if (isSystemError(error)) printError([path, explainSystemError(error)].filter(Boolean).join(': '))
  else console.error(error)
  return EXIT.refused
})
