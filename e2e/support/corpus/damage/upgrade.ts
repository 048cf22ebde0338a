// What plugins and other releases wrote. Most of it is fine for the DSH that wrote it and refused after an upgrade.
import { allOf, asSubagent, choose, compacted, injected, insertAfter, walk } from '../edits.ts'
import { grow } from '../log.ts'
import { ROUTE } from '../writer.ts'

const betweenTurns = (log, rng, event) => insertAfter(log, choose(log, rng, 'turn/end'), event)

export const unknownPluginEvent = (log, rng) =>
  insertAfter(log, choose(log, rng, 'step/end'), { type: 'cost-tracker/usage', data: { cents: rng.int(1, 99) } })

export const ignorableEventBlocksUpgrade = (log, rng) =>
  log.version > 2 ? null : betweenTurns(log, rng, { type: 'notes/pinned', data: {}, ignorable: true })

export const newerEventAfterDowngrade = (log, rng) =>
  log.version ? null : betweenTurns(log, rng, { type: 'model/selection', data: { ...ROUTE } })

export function presetWithOrigin(log) {
  if (log.version) return null
  allOf(log, 'permission/preset')[0].data.origin = 'default'
  return log
}

export const subagentDescriptorV2 = (log, rng) =>
  log.version ? null : asSubagent(log, rng, { version: 2, mode: 'one-shot', provider: 'spawn', label: 'probe' })

/** A continuable subagent needs a label, and there are only two modes. */
export function descriptorWithoutModeOrLabel(log, rng) {
  const faults = [
    { label: 'probe' },
    { mode: 'background' },
    { mode: 'continuable' },
    { mode: 'continuable', label: '' },
  ]
  return log.version > 3 ? null : asSubagent(log, rng, { version: 3, provider: 'spawn', ...rng.pick(faults) })
}

export const summaryOnWrongForm = (log, rng) =>
  log.version > 2
    ? null
    : injected(log, rng, { kind: 'plugin', plugin: 'memory', form: 'recall', summary: 'two notes' })

export const sourceWithPrivateFields = (log, rng) =>
  log.version > 2 ? null : injected(log, rng, { kind: 'plugin', plugin: 'mounts', hash: rng.hex(8) })

export const unlistedSourceKind = (log, rng) =>
  log.version > 2 ? null : injected(log, rng, { kind: 'at-file-mention' })

export function summaryWithPrivateFields(base, rng) {
  if (base.version > 2) return null
  const log = compacted(base, rng)
  allOf(log, 'compaction/summary').at(-1).data.tier = 2
  return log
}

export function queuedMessageWithoutId(log, rng) {
  if (log.version) return null
  const [message] = choose(log, rng, 'agent/inbox/spliced', ({ data }) => data.inserted.length).data.inserted
  delete message.id
  delete message.role
  return log
}

export function replyCitesFailedAttempt(base, rng) {
  if (base.version > 1) return null
  const log = grow(base, rng, (writer) => writer.turn({ retries: 1 }).turn())
  const retry = allOf(log, 'llm/retry').at(-1)
  const reply = allOf(log, 'assistant/message').find(({ seq }) => seq > retry.seq)
  reply.sourceEventSeqs.unshift(retry.seq - 1)
  return log
}

/** In the reply's source and in its `finish` chunk, before all but `blocks` moved under `response`. */
export function flatReplayState(log, rng) {
  if (log.version > 1) return null
  const reply = choose(log, rng, 'assistant/message')
  const blocks = rng.int(0, 1) && { blocks: reply.data.message.content.map(({ type }) => ({ type })) }
  const replayState = { kind: 'pi-ai', version: 1, ...ROUTE, responseId: rng.hex(12), ...blocks }
  reply.data.message.source.replayState = replayState
  log.events.find(({ seq }) => seq === reply.sourceEventSeqs.at(-1)).data.chunk.replayState =
    structuredClone(replayState)
  return log
}

export const pluginSourceInV4 = (log, rng) =>
  log.version < 4 ? null : injected(log, rng, { kind: 'plugin', plugin: 'memory' })

export function wrappedResultInV4(log, rng) {
  if (log.version < 4) return null
  const { data } = choose(log, rng, 'tool/result')
  const { toolCallId, content, isError, ...rest } = data.message
  data.message = { ...rest, role: 'user', content: [{ type: 'tool-result', toolCallId, content, isError }] }
  return log
}

/** The upgrade replays each stream: here one has another text, another usage, or a delta of a block that is not there. */
export function streamDiffersFromReply(log, rng) {
  if (log.version > 3) return null
  const { data, sourceEventSeqs } = choose(log, rng, 'assistant/message')
  const records = data.stream ?? sourceEventSeqs.map((seq) => log.events[seq].data)
  const parts = []
  walk(records, (part) => parts.push(part))
  rng.pick([
    () => (parts.findLast(({ block }) => block?.type === 'text').block = { type: 'text', text: 'Something else.' }),
    () => (parts.find(({ usage }) => usage).usage = { inputTokens: 1, outputTokens: 1 }),
    () => (parts.findLast(({ type }) => /^text-(delta|chunks)$/.test(type)).index = 9),
  ])()
  return log
}
