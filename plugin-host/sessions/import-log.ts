// A damaged or imported log becomes a new session.
import type { Attachment, Header, Hints } from '../../workers/engine/api/types.ts'
import { modelOf } from '../../workers/engine/branch/cut.ts'
import { imagesOf } from '../../workers/engine/branch/images.ts'
import { withSoundPrices } from '../../workers/engine/branch/prices.ts'
import { readSeed } from '../../workers/engine/branch/read-seed.ts'
import { startEngine } from '../../workers/engine/container/zstd.ts'
import { isKnownVersion } from '../../workers/engine/format/versions.ts'
import { outcomeOf } from '../../workers/engine/limits.ts'
import { mapAttachments } from '../../workers/engine/rewrite/attachments.ts'
import { rewriteEvents } from '../../workers/engine/rewrite/rewrite-events.ts'
import type { Transform } from '../../workers/engine/rewrite/rewriter.ts'
import { importedPreset, safeToImport } from '../../workers/engine/share/import.ts'
import type { HostAdapter, LoggedEvent, SessionLog } from '../adapter.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { unknownFormat } from '../protocol/refusals.ts'
import type { ModelChoice } from '../protocol/shapes.ts'
import { attempt, warn } from '../warn.ts'

export interface Import {
  file: Blob
  hints: Hints
  /** It is not from this DSH's own sessions folder. */
  isForeign: boolean
  cwd: string
  title?: string
}

const unreadable = (code: string) =>
  new HostRefusal(
    'unreadable',
    `No session can be made of this file (${code}). Open it to see why.`,
    `无法用此文件创建会话（${code}）。请打开它查看原因。`,
  )
const otherFormat = (found: number, own: number) =>
  new HostRefusal(
    'other-format',
    `This log has format v${found}, and this DSH uses v${own}. Download the repaired file for the DSH that wrote it.`,
    `此日志为 v${found} 格式，而当前 DSH 使用 v${own}。请下载修复后的文件，用于写入它的 DSH。`,
  )

const without = (type: string): Transform => ({ segment: (entries) => entries.filter((entry) => entry.type !== type) })

async function repair(id: string, { file, hints, isForeign, cwd }: Import) {
  // The new session is nobody's subagent, and DSH has uploaded none of it.
  const makeTransforms = () => [
    without('subagent/descriptor'),
    without('session-log-deepseek/delivery-accepted'),
    ...(isForeign ? [safeToImport()] : []),
  ]
  await startEngine()
  const read = await outcomeOf(() => readSeed(file, { header: { id, cwd }, makeTransforms }, { hints }))
  if (!read.ok) throw unreadable(read.refusal.code)
  return { header: read.value.header, events: read.value.events as unknown as LoggedEvent[] }
}

async function inOwnFormat(dsh: HostAdapter, log: SessionLog) {
  const { version } = log.header
  if (!isKnownVersion(dsh.formatVersion)) throw unknownFormat(dsh.formatVersion)
  if (version === dsh.formatVersion) return log
  if (version > dsh.formatVersion || !dsh.upgrade) throw otherFormat(version, dsh.formatVersion)
  return dsh.upgrade(log).catch((error: unknown) => {
    warn('upgrading a log', error)
    throw otherFormat(version, dsh.formatVersion)
  })
}

/** The log's own model, if this DSH has its provider. */
async function modelFor(dsh: HostAdapter, events: readonly LoggedEvent[]) {
  const own = modelOf(events)
  return own && (await dsh.models()).some(({ id }) => id === own.provider) ? own : dsh.defaultModel()
}

async function presetFor(dsh: HostAdapter, header: Header, events: readonly LoggedEvent[], isForeign: boolean) {
  const selected = events.findLast(({ type }) => type === 'agent-preset/selected')?.data as
    Pick<Header, 'agentPreset'> | undefined
  const { agentPreset } = selected ?? header
  const preset = isForeign ? importedPreset(agentPreset) : agentPreset
  return preset !== undefined && (await dsh.hasPreset(preset)) ? preset : undefined
}

/** One such image would fail every request of the session. */
async function unusable(dsh: HostAdapter, attachments: Attachment[], model: ModelChoice) {
  const takesImages = attachments.length > 0 && (await dsh.acceptsImages(model))
  const ids = new Set<string>()
  for (const attachment of attachments)
    if (!takesImages || !(await dsh.readImage(attachment))) ids.add(attachment.attachmentId)
  return ids
}

export async function importLog(dsh: HostAdapter, request: Import) {
  const id = `session-repaired-${crypto.randomUUID()}`
  const { header, events } = await inOwnFormat(dsh, await repair(id, request))
  const model = await modelFor(dsh, events)
  const agentPreset = await presetFor(dsh, header, events, request.isForeign)
  const gone = await unusable(dsh, [...imagesOf({ events }).values()], model)

  const fixes = [
    ...(gone.size
      ? [
          mapAttachments(
            (attachment) => (gone.has(attachment.attachmentId) ? undefined : attachment),
            'is not available here',
          ),
        ]
      : []),
    ...(!agentPreset && events.some(({ type }) => type === 'agent-preset/selected')
      ? [without('agent-preset/selected')]
      : []),
  ]
  const seed = fixes.length
    ? (rewriteEvents(header, events, { makeTransforms: () => fixes }).events as unknown as LoggedEvent[])
    : events

  const { cwd, title } = request
  return dsh.create({ id, seed: withSoundPrices(seed), cwd, agentPreset, model }, (session) => {
    if (title) attempt('naming a session', () => session.rename(title))
  })
}
