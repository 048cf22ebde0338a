import { basename } from 'node:path'
import { remember } from '../../remember.ts'
import type { Config } from '../config.ts'
import { languageOf } from '../syntax/languages.ts'
import type { LocalFolder } from '../workspace.ts'
import { findServer, KNOWN_SERVERS } from './found-servers.ts'
import { chooseServer, isSwitchedOff, languageIdOf, type ServerSpec } from './server-choice.ts'
import { Server } from './server.ts'

const MAX_SERVERS = 6
/** A server that is installed while DSH runs is found within this time. */
const SEARCH_AGAIN_MS = 60_000

/** Equal for the files of one folder that share a server. */
export const keyOf = ({ command, initializationOptions, settings }: ServerSpec): string =>
  JSON.stringify([command, initializationOptions, settings])

/** Whether the server may be started. If `asks`, the user may be asked. */
export const isAllowed = async (spec: ServerSpec, folder: LocalFolder, asks: boolean): Promise<boolean> =>
  !spec.runsWorkspaceCode || folder.mayRunCode(asks ? basename(spec.command[0] ?? '') : undefined)

/** One server per workspace and command, started on demand and replaced when it can no longer be used. */
export class Pool {
  readonly #config: Config
  /** From the least recently used to the most. */
  readonly #servers = new Map<string, Server>()
  readonly #found = new Map<string, Promise<ServerSpec | undefined>>()
  #disposed = false

  constructor(config: Config) {
    this.#config = config
  }

  async specFor(path: string, folder: LocalFolder): Promise<ServerSpec | undefined> {
    if (isSwitchedOff(path, this.#config)) return undefined
    const language = languageOf(path)
    const [chosen, known] = [chooseServer(path, this.#config), language && KNOWN_SERVERS[language]]
    if (chosen || !known) return chosen
    const key = known.names.join() + folder.root
    return remember(this.#found, key, () => {
      setTimeout(() => this.#found.delete(key), SEARCH_AGAIN_MS).unref()
      return findServer(known, folder)
    })
  }

  isRunning(spec: ServerSpec, root: string): boolean {
    return this.#servers.get(keyOf(spec) + root)?.isUsable ?? false
  }

  serverFor(spec: ServerSpec, root: string): Server {
    if (this.#disposed) throw new Error('no server')
    const key = keyOf(spec) + root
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
}
