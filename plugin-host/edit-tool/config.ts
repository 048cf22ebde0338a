import { isRecord, type Mode, MODES } from './request.ts'

export interface ServerConfig {
  /** The program, then its arguments. */
  command: string[]
  languageId?: string
  initializationOptions?: Record<string, unknown>
  /** Answers the server's `workspace/configuration` requests. */
  settings?: Record<string, unknown>
}

export interface Config {
  mode: Mode | 'auto'
  fuzzyMatch: boolean
  diagnosticsOnEdit: boolean
  formatOnWrite: boolean
  /** Serves TypeScript and JavaScript in place of the built-in server. */
  lspCommand?: ServerConfig
  /** By lower-case extension with its dot. `false` leaves an extension without a server. */
  lspServers: Map<string, ServerConfig | false>
  lspTimeoutMs: number
}

const MAX_TIMEOUT_MS = 60_000

function check(condition: boolean, problem: string): asserts condition {
  if (!condition) throw new Error(problem)
}

function checkNoOthers(others: object, where: string) {
  const [unknown] = Object.keys(others)
  check(unknown === undefined, `${where} has no setting "${unknown ?? ''}"`)
}

/** Checks the plugin row's `config` and fills in the defaults. Throws an error that names the setting at fault. */
export function parseConfig(input: unknown): Config {
  const given = input ?? {}
  check(isRecord(given), 'config must be a map of settings')
  const {
    mode: modeName,
    fuzzyMatch,
    diagnosticsOnEdit,
    formatOnWrite,
    lspCommand,
    lspServers,
    lspTimeoutMs,
    ...others
  } = given
  checkNoOthers(others, 'config')

  const mode = (['auto', ...MODES] as const).find((known) => known === (modeName ?? 'auto'))
  check(mode !== undefined, `mode must be one of auto, ${MODES.join(', ')}`)
  const timeout = lspTimeoutMs ?? 1500
  check(
    typeof timeout === 'number' && Number.isInteger(timeout) && timeout > 0 && timeout <= MAX_TIMEOUT_MS,
    `lspTimeoutMs must be a whole number from 1 to ${MAX_TIMEOUT_MS}`,
  )
  const table = lspServers ?? {}
  check(isRecord(table), 'lspServers must map extensions to commands')
  const servers = Object.entries(table).map(([extension, server]) => {
    const key = `.${extension.toLowerCase().replace(/^\./, '')}`
    return [key, server !== false && parseServer(server, `lspServers["${extension}"]`)] as const
  })
  return {
    mode,
    fuzzyMatch: flag(fuzzyMatch ?? true, 'fuzzyMatch'),
    diagnosticsOnEdit: flag(diagnosticsOnEdit ?? true, 'diagnosticsOnEdit'),
    formatOnWrite: flag(formatOnWrite ?? false, 'formatOnWrite'),
    lspCommand: lspCommand == null || lspCommand === '' ? undefined : parseServer(lspCommand, 'lspCommand'),
    lspServers: new Map(servers),
    lspTimeoutMs: timeout,
  }
}

function flag(value: unknown, name: string): boolean {
  check(typeof value === 'boolean', `${name} must be true or false`)
  return value
}

function parseServer(input: unknown, name: string): ServerConfig {
  const { command, languageId, initializationOptions, settings, ...others } = isRecord(input)
    ? input
    : { command: input }
  checkNoOthers(others, name)
  const words: unknown =
    typeof command === 'string'
      ? [...command.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word)
      : command
  check(
    Array.isArray(words) && words.length > 0 && words.every((word) => typeof word === 'string'),
    `${name} needs a command: a string, or a list of strings`,
  )
  check(languageId === undefined || typeof languageId === 'string', `${name}.languageId must be a string`)
  check(
    initializationOptions === undefined || isRecord(initializationOptions),
    `${name}.initializationOptions must be a map`,
  )
  check(settings === undefined || isRecord(settings), `${name}.settings must be a map`)
  return { command: words, languageId, initializationOptions, settings }
}
