import { remember } from '../../remember.ts'
import type { Config } from '../config.ts'
import { Check, type Subject } from '../lsp/check.ts'
import { canBeAsked } from '../lsp/diagnostics.ts'
import { readBody } from '../lsp/documents.ts'
import { isAllowed, keyOf, type Pool } from '../lsp/pool.ts'
import { extensionOf, isSwitchedOff, type ServerSpec } from '../lsp/server-choice.ts'
import type { Outcome } from '../plan/outcomes.ts'
import { briefReasonOf, NOT_ALLOWED } from '../refusal.ts'
import { canOverruleServer, checkSyntax } from '../syntax/check-syntax.ts'
import { languageOf } from '../syntax/languages.ts'
import { bashAccepts } from '../syntax/shell.ts'
import { type Budget, newBudget } from '../syntax/trees.ts'
import { inTime } from '../waiting.ts'
import type { LocalFolder, Place, Workspace } from '../workspace.ts'
import type { Findings } from './introduced.ts'
import { Summary, type Verdict } from './summary.ts'

const WARM_UP_MS = 30_000

/** What a server found in a file, or why it found nothing. */
type Answer = Findings | string

/** Finds what a call broke, with a language server or else a parser. Nothing here throws. */
export class Diagnoser {
  readonly #config: Config
  readonly #pool: Pool

  constructor(config: Config, pool: Pool) {
    this.#config = config
    this.#pool = pool
  }

  /** Lets a server load the project while the model is still reading, so that the first edit is checked in time. */
  warmUp({ localPath: path }: Place, { local }: Workspace): void {
    if (!this.#config.diagnosticsOnEdit || !local || !path) return
    const load = async () => {
      const spec = await this.#pool.specFor(path, local)
      if (!spec || this.#pool.isRunning(spec, local.root) || !(await isAllowed(spec, local, false))) return
      const server = this.#pool.serverFor(spec, local.root)
      await server.use([path], AbortSignal.timeout(WARM_UP_MS), async () => {
        // A late push for this text could be taken for the answer to an edit.
        if (canBeAsked(server)) server.documents.show(new Map([[path, await readBody(path)]]))
      })
    }
    // The next edit meets the same failure, and reports it.
    load().catch(() => undefined)
  }

  async diagnose(outcomes: readonly Outcome[], workspace: Workspace): Promise<Summary | undefined> {
    const { local, signal } = workspace
    if (!this.#config.diagnosticsOnEdit) return undefined
    const summary = new Summary()
    const answers = new Map<Outcome, Answer>()
    const checks = local ? await this.#askServers(outcomes, local, signal) : []
    for (const { check, failure = 'no answer' } of checks) {
      for (const { after, outcome } of check.subjects) {
        if (after && outcome) answers.set(outcome, check.findings.get(after) ?? failure)
      }
    }
    const budget = newBudget()
    for (const outcome of outcomes)
      if (outcome.to) summary.add(outcome, await this.#judge(outcome, answers.get(outcome), budget, workspace))
    if (local) for (const { check, failure } of checks) summary.addImporters(check, local.root, failure)
    return summary
  }

  async #judge(
    outcome: Outcome,
    answer: Answer | undefined,
    budget: Budget,
    { local, signal }: Workspace,
  ): Promise<Verdict> {
    const { path, localPath } = outcome.place
    if (isSwitchedOff(path, this.#config)) return { lack: `it is off for ${extensionOf(path)} files` }
    const parse = () => checkSyntax(localPath ?? path, outcome.revision, budget).catch(briefReasonOf)
    if (typeof answer === 'object') {
      // A server answers with an empty list for a file that its project leaves out.
      const parsed = !answer.introduced.length && canOverruleServer(path) ? await parse() : undefined
      return { findings: typeof parsed === 'object' && parsed.introduced.length ? parsed : answer }
    }
    const parsed = await parse()
    const lack = answer ?? `no server for ${localPath ? extensionOf(path) || 'such' : 'remote'} files`
    if (typeof parsed !== 'object') return { lack: parsed ? `${parsed}; ${lack}` : lack }
    const { body } = outcome.revision.text
    const isDisputed = parsed.introduced.length > 0 && languageOf(path, body) === 'bash'
    const isCleared = isDisputed && local && (await bashAccepts(body, local, signal))
    return { findings: isCleared ? { introduced: [], older: 0 } : parsed, lack }
  }

  async #askServers(outcomes: readonly Outcome[], local: LocalFolder, cancelled: AbortSignal) {
    const groups = await this.#group(outcomes, local)
    const allowed = new Set<ServerSpec>()
    // The time that the user takes to answer is not the server's.
    for (const { spec } of groups) if (await isAllowed(spec, local, true)) allowed.add(spec)
    return inTime(cancelled, this.#config.lspTimeoutMs, (signal) =>
      Promise.all(
        groups.map(async ({ spec, subjects }) => {
          const check = new Check(subjects, signal)
          const run = async () => {
            if (!allowed.has(spec)) throw new Error(NOT_ALLOWED)
            await check.run(this.#pool.serverFor(spec, local.root), (path) => !isSwitchedOff(path, this.#config))
          }
          return { check, failure: await run().then(() => undefined, briefReasonOf) }
        }),
      ),
    )
  }

  /** The subjects of each server. A file that is renamed to another language leaves one and joins another. */
  async #group(outcomes: readonly Outcome[], local: LocalFolder) {
    const groups = new Map<string, { spec: ServerSpec; subjects: Map<Outcome, Subject> }>()
    for (const outcome of outcomes) {
      const { from, to, revision } = outcome
      for (const [side, path] of [
        ['before', from?.localPath],
        ['after', to?.localPath],
      ] as const) {
        const spec = path ? await this.#pool.specFor(path, local) : undefined
        if (!spec) continue
        const { subjects } = remember(groups, keyOf(spec), () => ({ spec, subjects: new Map<Outcome, Subject>() }))
        remember(subjects, outcome, (): Subject => ({ revision, outcome }))[side] = path
      }
    }
    return [...groups.values()].map(({ spec, subjects }) => ({ spec, subjects: [...subjects.values()] }))
  }
}
