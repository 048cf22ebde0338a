// Writes the file that a plan describes. One pass over each log masks it, stores it and renders it.
import type { ShareOptions } from '../api/share.ts'
import type { Header, NamedFile, Progress } from '../api/types.ts'
import { writeArchive } from '../container/archive.ts'
import { textOf } from '../container/unwrap.ts'
import { logName, sessionFolderOf } from '../format/location.ts'
import { dialectOf } from '../format/versions.ts'
import { type RewriteOptions, writeLog } from '../rewrite/rewrite-log.ts'
import type { Chosen, Plan } from './plan.ts'
import { Document } from './render/document.ts'

export interface Written extends NamedFile {
  /** The masked main log. Nobody has verified it yet. */
  log: Blob
}

export async function writeShared(
  plan: Plan,
  options: ShareOptions,
  onProgress?: (progress: Progress) => void,
): Promise<Written> {
  const write = (log: Chosen, watch?: RewriteOptions['watch']) =>
    writeLog(log.survey.file, plan.rewriteOf(log), { hints: log.survey.hints, skims: true, onProgress, watch })
  let document: Document | undefined
  const render = ({ version }: Header) => (document = new Document(dialectOf(version), options, plan.attachments)).add

  const [main, ...subagents] = plan.logs
  const { file: log, header } = await write(main, options.format === 'zip' ? undefined : render)
  const name = `dsh-${sessionFolderOf(header.id).slice(0, 80)}.${options.format}`
  if (document) return { name, log, file: await document.finish(log) }

  const inZip = (file: Blob, { version }: Header, folder = '') => ({
    name: folder + logName(version, false),
    content: textOf(file, (fraction) => onProgress?.({ phase: 'writing', fraction })),
  })
  const logs = [inZip(log, header)]
  for (const subagent of subagents) {
    const { file, header } = await write(subagent)
    logs.push(inZip(file, header, `subagents/${sessionFolderOf(header.id)}/`))
  }
  const media = [...plan.attachments.values()].map(({ name, file }) => ({ name, content: file }))
  return { name, log, file: await writeArchive([...logs, ...media]) }
}
