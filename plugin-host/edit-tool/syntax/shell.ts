import { findProgram } from '../programs/find.ts'
import { runProgram } from '../programs/run.ts'
import type { LocalFolder } from '../workspace.ts'

/** The shell's grammar fails on much that Bash takes, so Bash is asked before a script is blamed. `-n` runs nothing. */
export async function bashAccepts(script: string, folder: LocalFolder, signal: AbortSignal): Promise<boolean> {
  const bash = findProgram('bash', folder)
  if (!bash || bash.runsWorkspaceCode) return false
  const env = { ...bash.env, BASH_ENV: undefined }
  // A here-document without an end earns only a warning, unless it swallows a closing word.
  const input = `if :; then :\n${script}\n\nfi\n`
  return runProgram({ ...bash, env }, ['--norc', '-O', 'extglob', '-n'], { input, signal }).then(
    () => true,
    () => false,
  )
}
