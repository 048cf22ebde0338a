// An editor on files held in memory, or on a real folder for language servers to look at.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, normalize } from 'node:path'
import { isWithin } from '../checkpoints/paths.ts'
import { parseConfig } from './config.ts'
import { Editor } from './editor.ts'
import { Memory, tagOf } from './memory.ts'
import { Refusal } from './refusal.ts'
import type { Step, Workspace } from './workspace.ts'

export type Files = Record<string, string | Buffer>

export interface DeskOptions {
  config?: object
  /** Whether the host has DSH's read-first policy. */
  readFirst?: boolean
  /** A real folder that mirrors the files. Language servers are on only if there is one. */
  root?: string
}

export class Desk {
  readonly editor: Editor
  readonly memory = new Memory()
  /** Throw from here to make a step, or the undoing of one, fail. */
  onStep = (_step: Step, _undoing: boolean) => {}
  /** The user's answer, and the programs that it was asked for. */
  allowsCode = false
  readonly asked: string[] = []
  readonly #files = new Map<string, { bytes: Buffer; version: string }>()
  readonly #options: DeskOptions
  #clock = 0

  /** Every file starts out read. */
  static async open(files: Files, options: DeskOptions = {}) {
    const desk = new Desk(options)
    for (const [path, content] of Object.entries(files)) desk.put(path, content)
    for (const path of Object.keys(files)) await desk.read(path).catch(() => undefined)
    return desk
  }

  constructor(options: DeskOptions) {
    this.#options = options
    this.editor = new Editor(parseConfig({ diagnosticsOnEdit: Boolean(options.root), ...options.config }))
  }

  /** Changes a file behind the session's back. */
  put(path: string, content?: string | Buffer) {
    if (content === undefined) this.#files.delete(path)
    else this.#files.set(path, { bytes: Buffer.from(content), version: String(++this.#clock) })
    if (!this.#options.root) return
    const real = join(this.#options.root, path)
    if (!existsSync(dirname(real))) mkdirSync(dirname(real), { recursive: true })
    if (content === undefined) rmSync(real)
    else writeFileSync(real, content)
  }

  get tree(): Record<string, Buffer> {
    return Object.fromEntries([...this.#files].map(([path, { bytes }]) => [path, bytes]))
  }

  text(path: string) {
    return (
      this.#options.root ? readFileSync(join(this.#options.root, path)) : this.#files.get(path)?.bytes
    )?.toString()
  }

  header(path: string) {
    return `[${path}#${tagOf(this.text(path))}]`
  }

  /** Reads as DSH's `read` does, and returns the tag. */
  async read(path: string, { offset = 1, limit = 2000 } = {}) {
    const { bytes, version } = this.#files.get(path)
    const rows = new TextDecoder('utf-8', { fatal: true }).decode(bytes).split(/\r?\n/)
    if (rows.at(-1) === '') rows.pop()
    const lines = rows.map((text, index) => ({ number: index + 1, text: text.slice(0, 2000) }))
    this.memory.versions.set(path, version)
    const header = await this.editor.afterRead(
      path,
      lines.slice(offset - 1, offset - 1 + limit),
      this.#workspace,
      this.memory,
    )
    return header?.slice(-9, -1)
  }

  /** Writes as DSH's `write` does, and returns what is added to its result. */
  async write(path: string, content: string) {
    const before = this.#files.get(path)?.bytes.toString()
    this.put(path, content)
    this.memory.versions.set(path, this.#files.get(path).version)
    return (await this.editor.afterWrite(path, before, this.#workspace, this.memory))?.report
  }

  call(args: unknown) {
    return this.editor.edit(args, this.#workspace, this.memory)
  }

  /** The text that the model gets, whether the call succeeds or not. Anything thrown but a refusal is a bug. */
  async edit(args: unknown): Promise<string> {
    try {
      return (await this.call(args)).report
    } catch (error) {
      if (error instanceof Refusal && !(error.cause instanceof TypeError || error.cause instanceof RangeError))
        return error.report
      throw error
    }
  }

  replace(path: string, oldString: string, newString: string, more = {}) {
    return this.edit({ file_path: path, old_string: oldString, new_string: newString, ...more })
  }

  patch(path: string, ...rows: string[]) {
    return this.edit({ file_path: path, edits: [{ diff: rows.join('\n') }] })
  }

  envelope(...rows: string[]) {
    return this.edit({ input: ['*** Begin Patch', ...rows, '*** End Patch'].join('\n') })
  }

  hashline(...rows: string[]) {
    return this.edit({ input: rows.join('\n') })
  }

  [Symbol.asyncDispose]() {
    return this.editor.dispose()
  }

  get #workspace(): Workspace {
    const { root, readFirst = true } = this.#options
    const { versions } = this.memory
    const write = (key: string, content?: string) => {
      this.put(key, content)
      if (content === undefined) versions.delete(key)
      else versions.set(key, this.#files.get(key).version)
    }
    return {
      local: root && {
        root,
        holds: (path) => isWithin(root, path),
        mayRunCode: async (program) => (program && this.asked.push(program), this.allowsCode),
      },
      signal: new AbortController().signal,
      locate: async (path) => ({ key: normalize(path), path: normalize(path), localPath: root && join(root, path) }),
      load: async ({ key }) => this.#files.get(key),
      readRule: async ({ key }) =>
        !readFirst ? 'none' : versions.has(key) ? { version: versions.get(key) } : 'unread',
      authorize: async () => {},
      perform: async (step) => {
        const { key } = step.place
        this.onStep(step, false)
        if (this.#files.get(key)?.version !== step.before?.version) throw new Refusal('stale', 'Changed meanwhile.')
        write(key, step.content)
        return {
          undo: async () => {
            this.onStep(step, true)
            write(key, step.before?.content)
          },
        }
      },
    }
  }
}
