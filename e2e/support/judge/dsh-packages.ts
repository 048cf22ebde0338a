// The one place where the judge, the corpus and the benchmarks load DSH's own code.
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { CURRENT_DSH, OLDEST_DSH, type Release } from '../rig/paths.ts'

/** Resolves from DSH's real location, because pnpm hides its dependencies from the folder above. */
function packagesOf({ folder }: Release) {
  const require = createRequire(realpathSync(join(folder, 'node_modules/@deepseek-ai/dsh/package.json')))
  return (name: string) => require(`@deepseek-ai/${name}`)
}

export const current = packagesOf(CURRENT_DSH)
export const oldest = packagesOf(OLDEST_DSH)

/** A fresh storage stack of that release over `root`, as after a restart. `mountMore` may add to it. */
export async function withStore(dsh, root: string, compression: 'zstd' | 'none', use, mountMore?) {
  const context = new (dsh('cordis').Context)()
  const fibers = []
  async function mount(name: string, config?) {
    const plugin = dsh(name)
    const fiber = context.plugin(plugin.default ?? plugin, config)
    await fiber
    fibers.unshift(fiber)
  }
  try {
    await mount('dsh-session')
    await mount('dsh-session-persistence-jsonl', { root, compression })
    await mountMore?.(mount, context)
    return await use(context)
  } finally {
    for (const fiber of fibers) await fiber.dispose()
  }
}

const codecs = () => [
  current('dsh-session-format-v0-to-v1').releasedV0SessionFormatCodec,
  current('dsh-session-format-v0-to-v1').releasedV1SessionFormatCodec,
  current('dsh-session-format-v1-to-v2').releasedV2SessionFormatCodec,
  current('dsh-session-format-v2-to-v3').releasedV3SessionFormatCodec,
  current('dsh-session-format-v3-to-v4').releasedV4SessionFormatCodec,
]

/** Stored rows as events of the same version: packed rows and seq ranges are expanded. Throws on a bad row. */
export function decodeRows(headerRow, rows) {
  const decoder = codecs()[headerRow.version].createDecoder(headerRow, 'strict')
  const output = new (current('dsh-session-format').SessionFormatEventCollector)()
  for (const row of rows) decoder.decodeRow(row, output)
  decoder.finish(output)
  return output.values
}

/** Runs DSH's migration steps from the stored version up to `target`, which is 2 or more. */
export function upgrade(headerRow, rows, target: number) {
  const migrations = [
    current('dsh-session-format-v0-to-v1').sessionFormatV0ToV1,
    current('dsh-session-format-v1-to-v2').sessionFormatV1ToV2,
    current('dsh-session-format-v2-to-v3').sessionFormatV2ToV3,
    current('dsh-session-format-v3-to-v4').createSessionFormatV3ToV4([]),
  ]
  const asIs = (value) => value
  const catalog = current('dsh-session-format').createSessionFormatCatalog({
    currentVersion: target,
    codecs: codecs().slice(0, target + 1),
    currentEncoder: codecs()[target],
    migrations: migrations.slice(0, target),
    restoreTransformedCurrent: asIs,
    restoreCurrentHeader: asIs,
  })
  const restore = catalog.createRestore(headerRow, { recovery: 'strict', validation: 'transformed' })
  for (const row of rows) restore.decodeRow(row)
  const { header, inheritedEventCount, events } = restore.finish()
  return { header: catalog.encodeCurrentHeader(header, inheritedEventCount), events }
}

/** What DSH appends to a log that ends inside a turn, in that version's spelling. */
export const closersOf = (events, version: number) =>
  structuredClone((version < 4 ? oldest : current)('dsh-session').interruptedTurnClosers(events))
