#!/usr/bin/env node
import { version } from '../../package.json'
import { withPaths } from './arguments.ts'
import { explainUnfound } from './dsh-home.ts'
import { EXIT, isSystemError, printError, UsageError } from './output.ts'
import { mayRead } from './sqlite-store.ts'
import { type Command, helpFor, isCommand, reminderFor } from './usage.ts'

interface Runnable {
  run: (args: string[]) => Promise<number>
}

/** For a command that reads one log at a time, and lends a large one a second thread. */
async function onLogs(command: Promise<Runnable>): Promise<Runnable> {
  const [{ run }, { withSecondCore }] = await Promise.all([command, import('./second-core.ts')])
  return {
    async run(given) {
      const { args, paths } = withPaths(given)
      return mayRead(paths) ? withSecondCore(() => run(args)) : EXIT.refused
    },
  }
}

// Each command loads only what it needs.
const COMMANDS: Record<Command, () => Promise<Runnable>> = {
  open: () => import('./open.ts'),
  list: () => import('./list.ts'),
  search: () => import('./search.ts'),
  check: () => onLogs(import('./check.ts')),
  share: () => onLogs(import('./share.ts')),
  repair: () => onLogs(import('./repair.ts')),
}

const [name = '', ...args] = process.argv.slice(2)
// What follows `--` is a text or a path, however it is spelled.
const options = [name, ...(args.includes('--') ? args.slice(0, args.indexOf('--')) : args)]
const asksForHelp = options.includes('--help') || options.includes('-h')

async function main() {
  if (['--version', '-v'].includes(name)) console.log(version)
  else if (name === 'help') console.log(helpFor(args[0]))
  else if (asksForHelp) console.log(helpFor(name))
  else if (!isCommand(name)) throw new UsageError(name ? `There is no command "${name}".` : 'Name a command.')
  else return (await COMMANDS[name]()).run(args)
  return EXIT.ok
}

process.exitCode = await main().catch((error: unknown) => {
  const { code = '', message, path } = error as NodeJS.ErrnoException
  if (error instanceof UsageError || code.startsWith('ERR_PARSE_ARGS')) {
    const dashes = name === 'search' ? ' To search for a text that begins with a dash, put -- before it.' : ''
    printError(message.replace(/ To specify a positional argument.*/s, dashes))
    console.error(`\n${reminderFor(name)}`)
  } else if (isSystemError(error)) printError([path, explainUnfound(error)].filter(Boolean).join(': '))
  else console.error(error)
  return EXIT.refused
})
