import { setMaxListeners } from 'node:events'
import type { Config } from '../config.ts'
import type { Outcome } from '../plan/outcomes.ts'
import { clip } from '../refusal.ts'
import { reasonOf } from '../../reason.ts'
import { remember } from '../../remember.ts'
import type { Place, Workspace } from '../workspace.ts'
import { Check, type Subject } from './check.ts'
import { canBeAsked } from './diagnostics.ts'
import { readBody } from './documents.ts'
import { formatChanges } from './formatting.ts'
import { Pool } from './pool.ts'
import { Summary } from './summary.ts'

const WARM_UP_MS = 30_000

const briefReasonOf = (error: unknown) => clip(reasonOf(error), 200)

/** Formatting and diagnostics for the editor. Nothing here throws, or waits for longer than the configured time. */
export class LanguageServices {
  readonly #config: Config
  readonly #pool: Pool

  constructor(config: Config) {
    this.#config = config
    this.#pool = new Pool(config)
  }

  /** Lets a server load the project while the model is still reading, so that the first edit is checked in time. */
  warmUp({ localPath: path }: Place, { localRoot: root }: Workspace): void {
    const wanted = this.#config.diagnosticsOnEdit || this.#config.formatOnWrite
    if (!wanted || !root || !path || !this.#pool.commandFor(path) || this.#pool.isRunning(root, path)) return
    const load = async () => {
      const server = this.#pool.serverFor(root, path)
      await server.use([path], AbortSignal.timeout(WARM_UP_MS), async () => {
        // A late push for this text could be taken for the answer to an edit.
        if (canBeAsked(server)) server.documents.show(new Map([[path, await readBody(path)]]))
      })
    }
    // The next edit meets the same failure, and reports it.
    load().catch(() => undefined)
  }

  /** Revises the outcomes before they are written. Returns the milliseconds that it took. */
  async format(outcomes: readonly Outcome[], { localRoot: root, signal: cancelled }: Workspace): Promise<number> {
    if (!this.#config.formatOnWrite) return 0
    const began = performance.now()
    await this.#inTime(cancelled, 0, (signal) =>
      outcomes.map(async (outcome) => {
        const path = outcome.to?.localPath
        if (!root || !path || !this.#pool.commandFor(path) || !outcome.revision.changes.length) return
        try {
          const server = this.#pool.serverFor(root, path)
          const formatted = await server.use([path], signal, () =>
            formatChanges(server, path, outcome.revision, signal),
          )
          if (formatted !== outcome.revision) outcome.notes.push('the changed lines were formatted')
          outcome.revision = formatted
        } catch (error) {
          outcome.notes.push(`not formatted: ${briefReasonOf(error)}`)
        }
      }),
    )
    return performance.now() - began
  }

  async diagnose(
    outcomes: readonly Outcome[],
    workspace: Workspace,
    alreadyWaited: number,
  ): Promise<Summary | undefined> {
    if (!this.#config.diagnosticsOnEdit) return undefined
    const summary = new Summary()
    const { localRoot: root } = workspace
    const groups = [...this.#group(outcomes)]
    if (!root || !groups.length) return summary

    await this.#inTime(workspace.signal, alreadyWaited, (signal) =>
      groups.map(async ([command, subjects]) => {
        const check = new Check(subjects, signal)
        let failure: string | undefined
        try {
          const server = this.#pool.serverFor(root, subjects[0]?.after ?? subjects[0]?.before ?? '')
          await check.run(server, (path) => this.#pool.commandFor(path) === command)
        } catch (error) {
          failure = briefReasonOf(error)
        }
        summary.add(check, root, failure)
      }),
    )
    return summary
  }

  dispose(): Promise<void> {
    return this.#pool.dispose()
  }

  /** The subjects of each server. A file that is renamed to another language leaves one and joins another. */
  #group(outcomes: readonly Outcome[]) {
    const groups = new Map<string, Subject[]>()
    for (const outcome of outcomes) {
      const [before, after] = [outcome.from?.localPath, outcome.to?.localPath]
      const [was, is] = [before, after].map((path) => path && this.#pool.commandFor(path))
      for (const command of new Set([was, is])) {
        if (!command) continue
        remember(groups, command, () => []).push({
          before: was === command ? before : undefined,
          after: is === command ? after : undefined,
          revision: outcome.revision,
          outcome,
        })
      }
    }
    return groups
  }

  async #inTime(cancelled: AbortSignal, alreadyWaited: number, jobs: (signal: AbortSignal) => Promise<void>[]) {
    const deadline = new AbortController()
    const timeOut = () => deadline.abort(new Error('timed out'))
    const timer = setTimeout(timeOut, Math.max(0, this.#config.lspTimeoutMs - alreadyWaited))
    const signal = AbortSignal.any([cancelled, deadline.signal])
    setMaxListeners(0, signal)
    await Promise.all(jobs(signal))
    clearTimeout(timer)
  }
}
