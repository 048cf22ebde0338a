// Writes the file that a plan describes. One pass over each draft masks it, stores it, checks it and renders it.
import type { ShareOptions } from '../api/share.ts'
import type { NamedFile, Progress } from '../api/types.ts'
import { writeArchive } from '../container/archive.ts'
import { FrameWriter } from '../container/frame-writer.ts'
import { logName, sessionFolderOf } from '../format/location.ts'
import { dialectOf } from '../format/versions.ts'
import { rowOf } from '../format/write-event.ts'
import { textOf } from '../pass/second-core.ts'
import { frameEncoderFor } from '../pass/second-core.ts'
import { Refused } from '../refused.ts'
import { faultIn } from '../rewrite/rewrite-log.ts'
import type { Chosen, Plan } from './plan.ts'
import { Document } from './render/document.ts'

type OnProgress = (progress: Progress) => void

/** The second net: it would catch a value in a place that the walk over the fields does not reach. */
function checked(json: string, { masker }: Plan) {
  if (masker.findsDistinctValue(json)) throw new Refused('secret-left')
  return json
}

/** The masked log, verified. */
async function writeLog(plan: Plan, log: Chosen, onProgress?: OnProgress, document?: Document) {
  const dialect = dialectOf(log.survey.header.version)
  const writer = new FrameWriter(frameEncoderFor(log.survey.file))
  const header = await plan.replay(
    log,
    (entry) => {
      const json = JSON.stringify(rowOf(entry, dialect))
      // Most of a log is tools' output, which is nothing but texts.
      writer.write([entry.kind === 'tool/result' ? json : checked(json, plan)])
      document?.add(entry)
    },
    (fraction) => onProgress?.({ phase: 'writing', fraction }),
  )
  const file = await writer.finish(checked(JSON.stringify(header), plan))
  const fault = await faultIn(file, { onProgress })
  if (fault) throw new Refused('unverified-output', { code: fault.code, line: fault.line ?? 0 })
  return file
}

export async function writeShared(plan: Plan, options: ShareOptions, onProgress?: OnProgress): Promise<NamedFile> {
  const [main] = plan.logs
  const name = `dsh-${sessionFolderOf(main.id).slice(0, 80)}.${options.format}`
  const report = (fraction: number) => onProgress?.({ phase: 'writing', fraction })
  if (options.format !== 'zip') {
    const document = new Document(dialectOf(main.survey.header.version), options, plan.attachments)
    if (options.format === 'html')
      return { name, file: await document.finish(await writeLog(plan, main, onProgress, document)) }
    await plan.replay(main, document.add, report)
    return { name, file: await document.finish() }
  }

  const logs = []
  for (const log of plan.logs) {
    const folder = log === main ? '' : `subagents/${sessionFolderOf(log.id)}/`
    const content = textOf(await writeLog(plan, log, onProgress), report)
    logs.push({ name: folder + logName(log.survey.header.version, false), content })
  }
  const media = [...plan.attachments.values()].map(({ name, file }) => ({ name, content: file }))
  return { name, file: await writeArchive([...logs, ...media]) }
}
