import type { Config } from '../config.ts'
import { chooseServer, languageIdOf } from './server-choice.ts'
import { Server } from './server.ts'

const MAX_SERVERS = 6

/** One server per workspace and command, started on demand and replaced when it can no longer be used. */
export class Pool {
  readonly #config: Config
  /** From the least recently used to the most. */
  readonly #servers = new Map<string, Server>()
  #disposed = false

  constructor(config: Config) {
    this.#config = config
  }

  /** Equal for files that share a server, and undefined for a file that has none. */
  commandFor(path: string): string | undefined {
    const spec = chooseServer(path, this.#config)
    return spec && JSON.stringify([spec.command, spec.initializationOptions, spec.settings])
  }

  isRunning(root: string, path: string): boolean {
    return this.#servers.get(this.#keyOf(root, path))?.isUsable ?? false
  }

  serverFor(root: string, path: string): Server {
    const spec = chooseServer(path, this.#config)
    if (!spec || this.#disposed) throw new Error('no server')
    const key = this.#keyOf(root, path)
    const known = this.#servers.get(key)
    this.#servers.delete(key)
    if (known && !known.isUsable) void known.stop()
    const server = known?.isUsable ? known : new Server(spec, root, (file) => languageIdOf(file, this.#config))
    this.#servers.set(key, server)
    for (const [oldKey, old] of [...this.#servers].slice(0, -MAX_SERVERS)) {
      this.#servers.delete(oldKey)
      void old.stop()
    }
    return server
  }

  async dispose(): Promise<void> {
    this.#disposed = true
    await Promise.all([...this.#servers.values()].map((server) => server.stop()))
  }

  #keyOf(root: string, path: string) {
    return `${this.commandFor(path) ?? ''}${root}`
  }
}
