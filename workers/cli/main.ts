#!/usr/bin/env node
import { version } from '../../package.json'
import { EXIT, printError, UsageError } from './output.ts'

const USAGE = `Message Forge diagnoses, repairs and shares DeepSeek Harness session logs.

Usage:
  message-forge open [--port N] [--no-browser]
      Serve the workbench on 127.0.0.1.
  message-forge check PATH... [--json]
      Diagnose logs or a sessions folder. Exit 0 healthy, 1 damaged, 2 unreadable.
  message-forge repair FILE --out DIR [--keep-id] [--cwd PATH] [--preset NAME]
                       [--drop-attachment ID]... [--drop-tool-changes] [--import]
      Write a repaired copy below DIR. FILE is never changed. Exit 0 written, 2 refused.
      FILE may be a shared page or zip: --cwd then says where the session goes on.
  message-forge share FILE --out FILE [--mask TERM]... [--no-reasoning]
                      [--no-tool-output] [--no-images] [--no-system-prompt]
      Write a masked .html, .md or .zip. Exit 0 written, 2 refused.`

// Each command loads only what it needs.
const COMMANDS = new Map<string, () => Promise<{ run: (args: string[]) => Promise<number> }>>([
  ['open', () => import('./open.ts')],
  ['check', () => import('./check.ts')],
  ['share', () => import('./share.ts')],
  ['repair', () => import('./repair.ts')],
])

async function main([name = '', ...args]: string[]) {
  if (name === '--version' || name === 'help' || [name, ...args].some((arg) => arg === '--help' || arg === '-h')) {
    console.log(name === '--version' ? version : USAGE)
    return EXIT.ok
  }
  const load = COMMANDS.get(name)
  if (!load) throw new UsageError(name ? `There is no command "${name}".` : 'Name a command.')
  const [{ run }, { withSecondCore }] = await Promise.all([load(), import('./second-core.ts')])
  return withSecondCore(() => run(args))
}

process.exitCode = await main(process.argv.slice(2)).catch((error: unknown) => {
  const { code = '', message, syscall } = error as NodeJS.ErrnoException
  const isMisuse = error instanceof UsageError || /^ERR_PARSE_ARGS/.test(code)
  if (isMisuse || syscall) printError(message)
  else console.error(error)
  if (isMisuse) console.error(`\n${USAGE}`)
  return EXIT.refused
})
