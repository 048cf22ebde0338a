import * as v from 'valibot'
import { isRecord } from '../is-record.ts'
import { MODES } from './request/request.ts'

const MAX_TIMEOUT_MS = 60_000
const NEEDS_COMMAND = 'needs a command: a string, or a list of strings'
const BAD_TIMEOUT = `must be a whole number from 1 to ${MAX_TIMEOUT_MS}`

const wordsOf = (line: string) =>
  [...line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word)

const map = v.custom<Record<string, unknown>>(isRecord, 'must be a map')
const flag = (byDefault: boolean) => v.nullish(v.boolean('must be true or false'), byDefault)
const settings = <Entries extends v.ObjectEntries>(entries: Entries) => v.strictObject(entries, 'is not a setting')

const server = v.pipe(
  v.unknown(),
  v.transform((given) => {
    const fields = isRecord(given) ? given : { command: given }
    return { ...fields, command: typeof fields.command === 'string' ? wordsOf(fields.command) : fields.command }
  }),
  settings({
    /** The program, then its arguments. */
    command: v.pipe(v.array(v.string('must be a string'), NEEDS_COMMAND), v.nonEmpty(NEEDS_COMMAND)),
    languageId: v.optional(v.string('must be a string')),
    initializationOptions: v.optional(map),
    /** Answers the server's `workspace/configuration` requests. */
    settings: v.optional(map),
  }),
)

const extension = v.pipe(
  v.string(),
  v.transform((name) => `.${name.toLowerCase().replace(/^\./, '')}`),
)
const serversByExtension = v.pipe(
  map,
  v.record(
    extension,
    v.lazy((given) => (given === false ? v.literal(false) : server)),
  ),
  v.transform((table) => new Map(Object.entries(table))),
)

const config = v.pipe(
  map,
  settings({
    mode: v.nullish(v.picklist(['auto', ...MODES], `must be one of auto, ${MODES.join(', ')}`), 'auto'),
    fuzzyMatch: flag(true),
    diagnosticsOnEdit: flag(true),
    formatOnWrite: flag(false),
    /** Serves TypeScript and JavaScript in place of the built-in server. */
    lspCommand: v.nullish(
      v.lazy((given) =>
        given === ''
          ? v.pipe(
              v.string(),
              v.transform(() => null),
            )
          : server,
      ),
    ),
    /** By lower-case extension with its dot. `false` leaves an extension without a server. */
    lspServers: v.nullish(serversByExtension, {}),
    /** Folders whose code may run without the user being asked. */
    trustedWorkspaces: v.nullish(v.array(v.string('must be a path'), 'must be a list of paths'), []),
    lspTimeoutMs: v.nullish(
      v.message(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_TIMEOUT_MS)), BAD_TIMEOUT),
      1500,
    ),
  }),
)

export type ServerConfig = v.InferOutput<typeof server>
export type Config = v.InferOutput<typeof config>

/** Checks the plugin row's `config` and fills in the defaults. Throws an error that names the setting at fault. */
export function parseConfig(input: unknown): Config {
  const parsed = v.safeParse(config, input ?? {})
  if (parsed.success) return parsed.output
  const [issue] = parsed.issues
  throw new Error(`${issue.path?.map(({ key }) => key).join(' ') ?? 'config'} ${issue.message}`)
}
