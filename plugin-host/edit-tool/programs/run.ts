import { once } from 'node:events'
import { homedir } from 'node:os'
import { basename } from 'node:path'
import { text } from 'node:stream/consumers'
import spawn from 'cross-spawn'
import { inTime, until } from '../waiting.ts'
import { environmentWith, type Program } from './find.ts'

const TIME_LIMIT_MS = 10_000

interface Options {
  input?: string
  /** By default the home folder, because many programs look for code where they are started. */
  cwd?: string
  signal?: AbortSignal
}

/** Returns what the program prints. */
export async function runProgram({ path, env }: Program, args: string[], options: Options = {}): Promise<string> {
  const { input = '', cwd = homedir(), signal = new AbortController().signal } = options
  const child = spawn(path, args, { cwd, env: environmentWith(env), windowsHide: true })
  const { stdin, stdout, stderr } = child
  if (!stdin || !stdout || !stderr) throw new Error(`${basename(path)} could not be started`)
  // A program that stops reading says why in its exit.
  stdin.on('error', () => undefined).end(input)
  try {
    const ended = Promise.all([text(stdout), text(stderr), once(child, 'close')])
    const [output, complaint] = await inTime(signal, TIME_LIMIT_MS, (deadline) => until(deadline, ended))
    if (child.exitCode !== 0) throw new Error(`${basename(path)} failed: ${complaint.trim().split('\n')[0]}`)
    return output
  } finally {
    child.kill('SIGKILL')
  }
}
