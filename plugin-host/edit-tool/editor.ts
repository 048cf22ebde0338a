import { prepareBlocks } from './blocks/blocks.ts'
import type { Config } from './config.ts'
import { loadFiles } from './plan/draft-file.ts'
import { Draft } from './plan/draft.ts'
import { applySections } from './hashline/apply-sections.ts'
import { Diagnoser } from './diagnostics/diagnoser.ts'
import { formatOutcomes } from './format/format.ts'
import { Pool } from './lsp/pool.ts'
import type { Memory } from './memory.ts'
import { applyOperations } from './plan/apply-operations.ts'
import { type Outcome, outcomesOf, stepsOf } from './plan/outcomes.ts'
import { briefReasonOf, during } from './refusal.ts'
import { diffsOf, type FileDiff } from './report/diffs.ts'
import { fileReport } from './report/file-report.ts'
import { needsBlocks, parseRequest, pathsOf } from './request/request.ts'
import { Revision } from './text/revision.ts'
import { Text } from './text/text.ts'
import { commit } from './plan/transaction.ts'
import { KeyedQueue } from './waiting.ts'
import type { Place, Workspace } from './workspace.ts'

export interface EditResult {
  /** For the model. */
  report: string
  /** For the user. */
  diffs: FileDiff[]
  /** The file to open, if the call left just one. */
  path?: string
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
  readonly #servers: Pool
  readonly #diagnoser: Diagnoser

  constructor(config: Config) {
    this.config = config
    this.#servers = new Pool(config)
    this.#diagnoser = new Diagnoser(config, this.#servers)
  }

  get showsTags(): boolean {
    return this.config.mode === 'auto' || this.config.mode === 'hashline'
  }

  /** Carries out the whole call, or throws a refusal. */
  async edit(args: unknown, workspace: Workspace, memory: Memory): Promise<EditResult> {
    const request = parseRequest(args, this.config.mode)
    const places = new Map<string, Place>()
    for (const path of pathsOf(request)) places.set(path, await during(path, workspace.locate(path)))
    if (needsBlocks(request)) await prepareBlocks([...places.values()].map(({ path }) => path))

    const keys = [...places.values()].map(({ key }) => key)
    return this.#files.run(keys, workspace.signal, async () => {
      const draft = new Draft(await loadFiles(workspace, places, memory), memory, this.showsTags)
      applyOperations(draft, request.operations, this.config.fuzzyMatch)
      const registers = request.sections.length ? applySections(draft, request.sections, memory) : undefined
      const outcomes = outcomesOf(draft)
      await this.#format(outcomes, workspace)
      const leftovers = await commit(workspace, stepsOf(draft, outcomes))
      if (registers) memory.registers = registers

      const diagnostics = await this.#diagnoser.diagnose(outcomes, workspace)
      const blocks = outcomes.map((outcome, index) =>
        [...this.#report(outcome, index < MAX_FILES_WITH_LINES, memory), ...(diagnostics?.of(outcome) ?? [])].join(
          '\n',
        ),
      )
      const closing = [...(diagnostics?.elsewhere ?? []), ...leftovers.map((note) => `Note: ${note}.`)]
      const path = outcomes.length === 1 && outcomes[0]?.to?.localPath
      return {
        report: [...blocks, closing.join('\n')].filter(Boolean).join('\n\n'),
        diffs: outcomes.flatMap(diffsOf),
        ...(path && { path }),
      }
    })
  }

  /** Follows up on a `read`. Returns the `[path#TAG]` for its result, unless the file has changed in between. */
  async afterRead(path: string, lines: readonly ReadLine[], workspace: Workspace, memory: Memory) {
    const place = await workspace.locate(path)
    this.#diagnoser.warmUp(place, workspace)
    const stored = this.showsTags ? await workspace.load(place) : undefined
    if (!stored || stored.version !== memory.versions.get(place.key)) return undefined
    const text = memory.recognise(place, Text.decode(stored.bytes))
    // A line that `read` shortened differs from the file's, and so does not count as shown.
    const shown = lines.filter((line) => text.line(line.number - 1) === line.text).map((line) => line.number - 1)
    return memory.showCurrent(place, text, shown)
  }

  /** Follows up on a `write` that replaced `before`. `formatted` is the file's text, if that is not what was written. */
  async afterWrite(path: string, before: string | undefined, workspace: Workspace, memory: Memory) {
    if (!this.config.diagnosticsOnEdit && !this.config.formatOnWrite) return undefined
    const place = await workspace.locate(path)
    return this.#files.run([place.key], workspace.signal, async () => {
      const stored = await workspace.load(place)
      if (!stored || stored.version !== memory.versions.get(place.key)) return undefined
      const written = Revision.between(new Text(before ?? ''), Text.decode(stored.bytes))
      const from = before === undefined ? undefined : place
      const outcome: Outcome = { from, to: place, place, revision: written, notes: [] }
      await this.#format([outcome], workspace)
      if (outcome.revision !== written) {
        const step = {
          place,
          before: { version: stored.version, content: written.text.raw },
          content: outcome.revision.text.raw,
        }
        await commit(workspace, [step]).catch((error: unknown) =>
          Object.assign(outcome, { revision: written, notes: [`not formatted: ${briefReasonOf(error)}`] }),
        )
      }
      const { text } = outcome.revision
      const diagnostics = await this.#diagnoser.diagnose([outcome], workspace)
      // The model knows what it wrote, so it is shown only what the formatter made of that.
      const lines = fileReport(outcome, Revision.between(written.text, text).changes)
      const report = [...lines, ...(diagnostics?.of(outcome) ?? []), ...(diagnostics?.elsewhere ?? [])].join('\n')
      return { report, formatted: text === written.text ? undefined : text.raw }
    })
  }

  dispose(): Promise<void> {
    return this.#servers.dispose()
  }

  async #format(outcomes: readonly Outcome[], workspace: Workspace) {
    if (this.config.formatOnWrite) await formatOutcomes(outcomes, workspace, this.config, this.#servers)
  }

  #report(outcome: Outcome, withLines: boolean, memory: Memory) {
    const { from, place, revision } = outcome
    const shows = withLines ? revision.changes : []
    if (!this.showsTags || !outcome.to) return fileReport(outcome, shows)
    memory.carryOver(from ?? place, place, revision)
    return fileReport(outcome, shows, (shown) => memory.showCurrent(place, revision.text, shown))
  }
}
