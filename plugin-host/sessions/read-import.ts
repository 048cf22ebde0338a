// Reads a file into events that this DSH can take: mended, safe to open, and in its format.
import {
  type Attachment,
  type Dialect,
  type Header,
  type Hints,
  isKnownVersion,
  mapAttachments,
  outcomeOf,
  readSeed,
  safeToImport,
  startEngine,
  without,
  withoutFolders,
  withPlainSenders,
} from '../../workers/engine/host.ts'
import type { HostAdapter, LoggedEvent, SessionLog } from '../adapter.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { unknownFormat } from '../protocol/refusals.ts'
import { warn } from '../warn.ts'

export interface Source {
  file: Blob
  hints: Hints
  /** It is not from this DSH's own sessions folder. */
  isForeign: boolean
  /** Where it is to work. */
  cwd: string
}

export interface ReadLog extends SessionLog {
  /** It is this DSH's own and stays in its workspace, so what the user allowed in it still holds. */
  isOwn: boolean
  attachments: { type: 'image' | 'file'; attachment: Attachment }[]
}

const unreadable = (name: string, code: string) =>
  new HostRefusal(
    'unreadable',
    `No session can be made of ${name} (${code}). Open it to see why.`,
    `无法用 ${name} 创建会话（${code}）。请打开它查看原因。`,
  )
const otherFormat = (found: number, own: number) =>
  new HostRefusal(
    'other-format',
    `This log has format v${found}, and this DSH uses v${own}. Download the repaired file for the DSH that wrote it.`,
    `此日志为 v${found} 格式，而当前 DSH 使用 v${own}。请下载修复后的文件，用于写入它的 DSH。`,
  )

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

/** The header keeps the log's id, by which its subagents know it. */
export async function readImport(dsh: HostAdapter, { file, hints, isForeign, cwd }: Source, name = hints.fileName) {
  let isOwn = false
  let attachments: ReadLog['attachments'] = []
  function makeTransforms(header: Header, dialect: Dialect) {
    isOwn = !isForeign && header.cwd === cwd
    attachments = []
    return [
      // DSH has uploaded none of the new session.
      without(({ type }) => type === 'session-log-deepseek/delivery-accepted'),
      ...(isOwn ? [] : [withoutFolders, safeToImport(), withPlainSenders(dialect)]),
      mapAttachments((attachment, type) => (attachments.push({ type, attachment }), attachment), ''),
    ]
  }
  await startEngine()
  const read = await outcomeOf(() => readSeed(file, { header: { cwd }, makeTransforms }, { hints }))
  if (!read.ok) throw unreadable(name ?? 'session.jsonl', read.refusal.code)
  const { header, events } = read.value
  const log = await inOwnFormat(dsh, { header, events: events as unknown as LoggedEvent[] })
  return { ...log, isOwn, attachments } as ReadLog
}
