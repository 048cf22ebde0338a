import { basename } from 'node:path'
import type { Diagnostic } from 'vscode-languageserver-protocol'
import { compare, type Findings, type Problem } from '../diagnostics/introduced.ts'
import type { Outcome } from '../plan/outcomes.ts'
import { Revision } from '../text/revision.ts'
import { Text } from '../text/text.ts'
import { uriOf } from './connection.ts'
import { canBeAsked, problemsOf } from './diagnostics.ts'
import { readBody, samePath, type Texts } from './documents.ts'
import { importersOf } from './importers.ts'
import { Positions } from './positions.ts'
import { isScript } from './server-choice.ts'
import type { Server } from './server.ts'

const MAX_IMPORTERS = 40

/** A file as one server knows it before and after the call. */
export interface Subject {
  before?: string
  after?: string
  revision: Revision
  outcome?: Outcome
}

function toProblems(text: Text, diagnostics: readonly Diagnostic[]): Problem[] {
  const positions = new Positions(text)
  return diagnostics.map(({ range, severity, source, code, message }) => {
    const label = code === undefined ? '' : `${source === 'ts' ? 'TS' : ''}${code} `
    const words = typeof message === 'string' ? message : message.value
    return { ...positions.locate(range.start), isError: severity !== 2, text: label + words.replace(/\s+/g, ' ') }
  })
}

/**
 * Finds what a call broke, after it has been written. The write never waits for a server: the earlier state is
 * shown to it afterwards, and only if there are problems to explain. Findings gather here as they become certain.
 */
export class Check {
  /** By the path after the call. Deleted files have none. */
  readonly findings = new Map<string, Findings>()
  readonly subjects: readonly Subject[]
  importers: string[] = []
  importersSkipped = 0
  readonly #signal: AbortSignal
  readonly #before: Texts
  readonly #after: Texts

  constructor(subjects: readonly Subject[], signal: AbortSignal) {
    this.subjects = subjects
    this.#signal = signal
    this.#before = new Map(subjects.flatMap(({ before, revision }) => (before ? [[before, revision.base.body]] : [])))
    const after = new Map<string, string | undefined>([...this.#before.keys()].map((path) => [path, undefined]))
    for (const subject of subjects) if (subject.after) after.set(subject.after, subject.revision.text.body)
    this.#after = after
  }

  run(server: Server, serves: (path: string) => boolean): Promise<void> {
    const paths = [...this.#after.keys()]
    for (const path of paths) server.watcher.note(path)
    return server.use(paths, this.#signal, async () => {
      await this.#examine(server, this.subjects)
      if (!this.#before.size) return
      if (!canBeAsked(server)) throw new Error('this server cannot be asked about them')
      const gone = [...this.#before.keys()].filter((path) => this.#after.get(path) === undefined)
      // Only while a file is there can the server say who imports it.
      if (gone.length) server.documents.show(this.#before)
      const found = await importersOf(server, [...this.#before.keys()], this.#signal)
      const others = found.filter((path) => serves(path) && !paths.some((edited) => samePath(edited, path)))
      // Other servers look for an imported file on the disk, so what its loss broke would seem to be older.
      if (others.length && !gone.every(isScript)) {
        throw new Error(`these may import what is gone: ${others.map((path) => basename(path)).join(', ')}`)
      }
      this.importers = others.slice(0, MAX_IMPORTERS)
      this.importersSkipped = others.length - this.importers.length
      await this.#examineImporters(server)
    })
  }

  async #examineImporters(server: Server) {
    const texts = new Map(await Promise.all(this.importers.map(async (path) => [path, await readBody(path)] as const)))
    server.documents.show(texts)
    const unchanged = [...texts].flatMap(([path, text]) =>
      text === undefined ? [] : [{ before: path, after: path, revision: new Revision(new Text(text)) }],
    )
    await this.#examine(server, unchanged)
  }

  async #examine(server: Server, subjects: readonly Subject[]) {
    const { documents, connection } = server
    const problems = async (path?: string) => (path ? problemsOf(server, path, this.#signal) : [])
    documents.show(this.#after)
    const { textDocumentSync: sync } = connection.capabilities
    if (typeof sync === 'object' && sync.save && !canBeAsked(server)) {
      for (const { after } of subjects)
        if (after) connection.notify('textDocument/didSave', { textDocument: { uri: uriOf(after) } })
    }
    const now = await Promise.all(subjects.map(({ after }) => problems(after)))
    if (subjects.some(({ before }, index) => before && now[index]?.length)) documents.show(this.#before)
    const compared = subjects.map(async ({ before, after, revision }, index) => {
      const present = now[index] ?? []
      const earlier = toProblems(revision.base, present.length ? await problems(before) : [])
      if (after) this.findings.set(after, compare(revision, earlier, toProblems(revision.text, present)))
    })
    await Promise.all(compared)
  }
}
