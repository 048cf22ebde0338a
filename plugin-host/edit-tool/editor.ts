import type { Config } from './config.ts'
import { loadFiles } from './plan/draft-file.ts'
import { Draft } from './plan/draft.ts'
import { applySections } from './hashline/apply-sections.ts'
import { LanguageServices } from './lsp/services.ts'
import type { Memory } from './memory.ts'
import { applyOperations } from './plan/apply-operations.ts'
import { type Outcome, outcomesOf, stepsOf } from './plan/outcomes.ts'
import { during } from './refusal.ts'
import { diffsOf, type FileDiff } from './report/diffs.ts'
import { fileReport } from './report/file-report.ts'
import { parseRequest, pathsOf } from './request/request.ts'
import { Text } from './text/text.ts'
import { commit } from './plan/transaction.ts'
import { KeyedQueue } from './waiting.ts'
import type { Place, Workspace } from './workspace.ts'

export interface EditResult {
  /** For the model. */
  report: string
  /** For the user. */
  diffs: FileDiff[]
}

/** A line as `read` returned it. Numbers start at 1. */
export interface ReadLine {
  number: number
  text: string
}

const MAX_FILES_WITH_LINES = 12

/** The edit tool, apart from its host. One editor serves every session. */
export class Editor {
  readonly config: Config
  readonly #files = new KeyedQueue()
  readonly #languages: LanguageServices

  constructor(config: Config) {
    this.config = config
    this.#languages = new LanguageServices(config)
  }

  get showsTags(): boolean {
    return this.config.mode === 'auto' || this.config.mode === 'hashline'
  }

  /** Carries out the whole call, or throws a refusal. */
  async edit(args: unknown, workspace: Workspace, memory: Memory): Promise<EditResult> {
    const request = parseRequest(args, this.config.mode)
    const places = new Map<string, Place>()
    for (const path of pathsOf(request)) places.set(path, await during(path, workspace.locate(path)))

    const keys = [...places.values()].map(({ key }) => key)
    return this.#files.run(keys, workspace.signal, async () => {
      const draft = new Draft(await loadFiles(workspace, places, memory), memory, this.showsTags)
      applyOperations(draft, request.operations, this.config.fuzzyMatch)
      const registers = request.sections.length ? applySections(draft, request.sections, memory) : undefined
      const outcomes = outcomesOf(draft)
      const waited = await this.#languages.format(outcomes, workspace)
      const leftovers = await commit(workspace, stepsOf(draft, outcomes))
      if (registers) memory.registers = registers

      const diagnostics = await this.#languages.diagnose(outcomes, workspace, waited)
      const blocks = outcomes.map((outcome, index) =>
        [...this.#report(outcome, index < MAX_FILES_WITH_LINES, memory), ...(diagnostics?.of(outcome) ?? [])].join(
          '\n',
        ),
      )
      const closing = [...(diagnostics?.elsewhere ?? []), ...leftovers.map((note) => `Note: ${note}.`)]
      return {
        report: [...blocks, closing.join('\n')].filter(Boolean).join('\n\n'),
        diffs: outcomes.flatMap(diffsOf),
      }
    })
  }

  /** Follows up on a `read`. Returns the `[path#TAG]` for its result, unless the file has changed in between. */
  async afterRead(path: string, lines: readonly ReadLine[], workspace: Workspace, memory: Memory) {
    const place = await workspace.locate(path)
    this.#languages.warmUp(place, workspace)
    const stored = this.showsTags ? await workspace.load(place) : undefined
    if (!stored || stored.version !== memory.versions.get(place.key)) return undefined
    const text = memory.recognise(place, Text.decode(stored.bytes))
    // A line that `read` shortened differs from the file's, and so does not count as shown.
    const shown = lines.filter((line) => text.line(line.number - 1) === line.text).map((line) => line.number - 1)
    return memory.showCurrent(place, text, shown)
  }

  dispose(): Promise<void> {
    return this.#languages.dispose()
  }

  #report(outcome: Outcome, withLines: boolean, memory: Memory) {
    const { from, place, revision } = outcome
    if (!this.showsTags || !outcome.to) return fileReport(outcome, withLines)
    memory.carryOver(from ?? place, place, revision)
    return fileReport(outcome, withLines, (shown) => memory.showCurrent(place, revision.text, shown))
  }
}
