// The one place where the judge and the corpus touch DSH's published packages.
import { registerHooks } from 'node:module'
import { Context } from '@deepseek-ai/cordis'
import { SessionStore } from '@deepseek-ai/dsh-session'
import { JsonlSessionPersistence } from '@deepseek-ai/dsh-session-persistence-jsonl'
import { TokenMeter } from '@deepseek-ai/dsh-token-meter'

export { Context }
export { BlockAssembler } from '@deepseek-ai/dsh-llm'
export { Inbox } from '@deepseek-ai/dsh-agent'
export { decodeStorageRecord, interruptedTurnClosers, packChunkRuns } from '@deepseek-ai/dsh-session'

const STAND_IN = new URL('stream-accumulator.ts', import.meta.url).href
const hooks = registerHooks({
  resolve(name, context, next) {
    const isWanted = name === '@deepseek-ai/dsh-llm' && context.parentURL?.includes('dsh-session-format-v1-to-v2')
    return next(isWanted ? STAND_IN : name, context)
  },
})
const format = await import('@deepseek-ai/dsh-session-format')
const toV1 = await import('@deepseek-ai/dsh-session-format-v0-to-v1')
const toV2 = await import('@deepseek-ai/dsh-session-format-v1-to-v2')
const toV3 = await import('@deepseek-ai/dsh-session-format-v2-to-v3')
hooks.deregister()

export const V3_TYPES = new Set([
  ...toV2.RELEASED_V2_EVENT_TYPES.filter((type) => !type.startsWith('tool/code-')),
  ...['system/message', 'tool/ptc-dispatch', 'tool/ptc-dispatch-start', 'feedback/message-put'],
  ...['feedback/message-delete', 'deliverables/presented', 'subagent/catalog', 'image/offload', 'workspace/changes'],
])
/** v4 gains types from release to release without a new number; extend this list as they appear. */
export const V4_TYPES = new Set([
  ...V3_TYPES,
  ...['developer/message', 'working-directory/change', 'job/registered', 'job/settled'],
  ...['conversation/next-prompt-request', 'team/control', 'subagent-name/bound'],
])

const CODECS = [
  toV1.releasedV0SessionFormatCodec,
  toV1.releasedV1SessionFormatCodec,
  toV2.releasedV2SessionFormatCodec,
  toV3.releasedV3SessionFormatCodec,
]
const STEPS = [toV1.sessionFormatV0ToV1, toV2.sessionFormatV1ToV2, toV3.sessionFormatV2ToV3]

/** Stored rows as events of the same version (up to v3): packed rows and seq ranges are expanded. */
export function decodeRows(headerRow, rows) {
  const decoder = CODECS[headerRow.version].createDecoder(headerRow, 'strict')
  const output = new format.SessionFormatEventCollector()
  for (const row of rows) decoder.decodeRow(row, output)
  const inheritedEventCount = decoder.finish(output)
  return { header: decoder.header, inheritedEventCount, events: output.values }
}

function migrate(step, source, sourceKind) {
  try {
    const header = step.migrateHeader(source.header)
    const stage = step.createStage({
      sourceHeader: source.header,
      targetHeader: header,
      sourceInheritedEventCount: source.inheritedEventCount,
      sourceKind,
    })
    const output = new format.SessionFormatEventCollector()
    for (const event of source.events) stage.transformEvent(event, output)
    const inheritedEventCount = stage.finish(output)
    return { header, inheritedEventCount, events: output.values }
  } catch (error) {
    if (error instanceof format.SessionFormatUnsupportedMigrationError) throw error
    throw new Error(`${step.name} refuses this format v${step.fromVersion} Session: ${error.message}`, { cause: error })
  }
}

/**
 * Runs DSH's decoder and migration steps from the stored version up to `target` (2 or 3), and at 3 its validator.
 * The steps are driven from here because the pinned chain runner predates v3.
 */
export function restore(headerRow, rows, target = 3, types = V3_TYPES) {
  const log = STEPS.slice(headerRow.version, target).reduce(
    (source, step, index) => migrate(step, source, index ? 'transformed' : 'decoded'),
    decodeRows(headerRow, rows),
  )
  if (target === 3) toV3.restoreReleasedV3Artifact(log, types)
  return { ...log, headerRow: CODECS[target].encodeHeader(log.header, log.inheritedEventCount) }
}

/** A fresh DSH 0.1.0-rc.8 storage stack over `root`, as after a restart. */
export async function withBackend(root: string, compression: 'zstd' | 'none', use) {
  const context = new Context()
  const fibers = []
  // DSH's plugins register here what they fold a session into, and DSH shows none whose fold fails.
  const definitions = []
  context.provide('sessionProjections', { definitions, register: (definition) => void definitions.push(definition) })
  for (const [plugin, config] of [[SessionStore], [JsonlSessionPersistence, { root, compression }], [TokenMeter]]) {
    const fiber = context.plugin(plugin, config)
    await fiber
    fibers.unshift(fiber)
  }
  try {
    return await use(context)
  } finally {
    for (const fiber of fibers) await fiber.dispose()
  }
}
