import type { Config } from '../config.ts'
import { isAllowed, type Pool } from '../lsp/pool.ts'
import type { Outcome } from '../plan/outcomes.ts'
import { runProgram } from '../programs/run.ts'
import { briefReasonOf, NOT_ALLOWED } from '../refusal.ts'
import type { Revision } from '../text/revision.ts'
import { inTime } from '../waiting.ts'
import type { LocalFolder, Workspace } from '../workspace.ts'
import { formatByProgram } from './by-program.ts'
import { formatChanges } from './by-server.ts'
import { projectFormatterOf } from './formatters.ts'

/** Revises the outcomes, with the project's formatter or else the language server's. A failure becomes a note. */
export async function formatOutcomes(outcomes: readonly Outcome[], workspace: Workspace, config: Config, pool: Pool) {
  const { signal: cancelled } = workspace
  let serverMs = config.lspTimeoutMs

  async function format(path: string, revision: Revision, local: LocalFolder) {
    const formatter = await projectFormatterOf(path, local)
    if (formatter) {
      const { name, program, args, cwd } = formatter
      if (program.runsWorkspaceCode && !(await local.mayRunCode(name))) throw new Error(NOT_ALLOWED)
      return formatByProgram((input) => runProgram(program, args, { input, cwd, signal: cancelled }), revision)
    }
    const spec = await pool.specFor(path, local)
    // A server that was merely found would impose a style that nobody chose.
    if (!spec || spec.wasFound) return revision
    if (!(await isAllowed(spec, local, true))) throw new Error(NOT_ALLOWED)
    const began = performance.now()
    return inTime(cancelled, serverMs, (signal) => {
      const server = pool.serverFor(spec, local.root)
      return server.use([path], signal, () => formatChanges(server, path, revision, signal))
    }).finally(() => (serverMs -= performance.now() - began))
  }

  for (const outcome of outcomes) {
    const path = outcome.to?.localPath
    if (!workspace.local || !path || !outcome.revision.changes.length) continue
    try {
      const formatted = await format(path, outcome.revision, workspace.local)
      if (formatted !== outcome.revision) outcome.notes.push('the changed lines were formatted')
      outcome.revision = formatted
    } catch (error) {
      outcome.notes.push(`not formatted: ${briefReasonOf(error)}`)
    }
  }
}
