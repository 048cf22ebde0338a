import { readFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import type { Diagnostic, PublishDiagnosticsParams } from 'vscode-languageserver-protocol'
import { Text } from '../text/text.ts'
import { type Connection, uriOf } from './connection.ts'

/** Texts by path. `undefined` stands for a file that is not there. */
export type Texts = ReadonlyMap<string, string | undefined>

export interface Published {
  diagnostics: Diagnostic[]
  /** On the clock of `performance.now()`. */
  at: number
}

interface Document {
  text: string
  version: number
  /** Only what the server has pushed since this text was sent. */
  published?: Published
}

const MAX_KEPT_OPEN = 8

export const readBody = (path: string): Promise<string | undefined> =>
  readFile(path)
    .then((bytes) => Text.decode(bytes).body)
    .catch(() => undefined)

export const pathOf = (uri: string): string | undefined => (uri.startsWith('file:') ? fileURLToPath(uri) : undefined)

// Servers on Windows write drive letters in either case.
export const samePath = (a: string, b: string | undefined): boolean =>
  process.platform === 'win32' ? a.toLowerCase() === b?.toLowerCase() : a === b

/** The documents that one server has open. It takes their text from us, and no longer from the disk. */
export class Documents {
  readonly #connection: Connection
  readonly #languageIdOf: (path: string) => string
  /** From the least recently used to the most. */
  readonly #open = new Map<string, Document>()
  #version = 0

  constructor(connection: Connection, languageIdOf: (path: string) => string) {
    this.#connection = connection
    this.#languageIdOf = languageIdOf
    connection.onDiagnostics = (params) => this.#receive(params)
  }

  show(texts: Texts): void {
    for (const [path, text] of texts) {
      const known = this.#open.get(path)
      this.#open.delete(path)
      const uri = uriOf(path)
      if (text === undefined) {
        if (known) this.#connection.notify('textDocument/didClose', { textDocument: { uri } })
        continue
      }
      if (known?.text === text) {
        this.#open.set(path, known)
        continue
      }
      const version = ++this.#version
      this.#open.set(path, { text, version })
      if (known) {
        this.#connection.notify('textDocument/didChange', {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        })
      } else {
        const languageId = this.#languageIdOf(path)
        this.#connection.notify('textDocument/didOpen', { textDocument: { uri, languageId, version, text } })
      }
    }
  }

  /** Brings the open documents back in line with the disk, except those that the caller is about to show. */
  async refresh(except: ReadonlySet<string>): Promise<void> {
    const paths = [...this.#open.keys()].filter((path) => !except.has(path))
    const surplus = paths.length - MAX_KEPT_OPEN
    const texts = paths.map(async (path, index) => [path, index < surplus ? undefined : await readBody(path)] as const)
    this.show(new Map(await Promise.all(texts)))
  }

  published(path: string): Published | undefined {
    return this.#open.get(path)?.published
  }

  #receive({ uri, version, diagnostics }: PublishDiagnosticsParams) {
    for (const [path, document] of this.#open) {
      if (samePath(path, pathOf(uri)) && (version ?? document.version) === document.version) {
        document.published = { diagnostics, at: performance.now() }
      }
    }
  }
}
