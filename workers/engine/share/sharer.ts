// Sharing: read a session once, review it any number of times, and export it. Loads the secret rules.
import type { ShareContents, SharedFile, ShareOptions, ShareReview } from '../api/share.ts'
import type { Header, Outcome, Progress } from '../api/types.ts'
import { writeArchive } from '../container/archive.ts'
import { scanPieces } from '../container/scan.ts'
import type { Dialect } from '../format/dialect.ts'
import type { Entry } from '../format/events.ts'
import { logName, sessionFolderOf } from '../format/location.ts'
import { dialectOf } from '../format/versions.ts'
import { outcomeOf, Refused } from '../limits.ts'
import { readLog } from '../read-log.ts'
import { rewriteLog } from '../rewrite/rewrite-log.ts'
import { Rewriter } from '../rewrite/rewriter.ts'
import { loadAttachment } from './attachments.ts'
import { type Material, Plan } from './plan.ts'
import { Document, Preview } from './render/document.ts'
import { rescan } from './rescan.ts'
import { Detector } from './secrets/detector.ts'
import { type ShareInput, type Survey, surveyLog } from './survey.ts'

/** Masking can bring to light a value that the first search missed. The export then starts over, with that one too. */
const MAX_ROUNDS = 3

type OnProgress = (progress: Progress) => void

export interface ShareSource {
  main: ShareInput
  /** If `main` is an edited copy: the log before the edits. A secret found there is masked too. */
  original?: ShareInput
  subagents?: ShareInput[]
  findAttachment?: (attachmentId: string) => Blob | undefined | Promise<Blob | undefined>
  /** Folders to mask as a home, beyond those that the log's text gives away. */
  homes?: string[]
}

async function* textOf(log: Blob) {
  for await (const { text } of scanPieces(log)) yield text
}

const contentsOf = ({ masker, logs, attachments, withheld }: Plan): ShareContents => ({
  hits: masker.hits,
  turns: logs[0].choice.turns.size,
  subagents: logs.length - 1,
  images: [...attachments.values()].filter(({ image }) => image).length,
  withheldAttachments: withheld.size,
})

export class Sharer {
  readonly #material: Material

  constructor(material: Material) {
    this.#material = material
  }

  /** What an export with these options would hold. A throw in `onProgress` abandons it. */
  async review(options: ShareOptions, onProgress?: OnProgress): Promise<ShareReview> {
    const plan = new Plan(this.#material, options)
    const previews: Preview[] = []
    for (const log of plan.logs) {
      const { file, hints } = log.survey
      function makeSink(header: Header) {
        const preview = new Preview(dialectOf(header.version), options, plan.attachments)
        return Object.assign(new Rewriter(header, plan.rewriteOf(log), (entry) => preview.add(entry)), { preview })
      }
      const read = await readLog(file, makeSink, { hints }, (fraction) =>
        onProgress?.({ phase: 'searching', fraction }),
      )
      read.sink.finish(read)
      if (log === plan.logs[0]) previews.push(read.sink.preview)
    }
    const preview = (previews[0] as Preview).finish()
    return { ...contentsOf(plan), choices: plan.logs[0].survey.history.turns, preview }
  }

  export(options: ShareOptions, onProgress?: OnProgress): Promise<Outcome<SharedFile>> {
    return outcomeOf(async () => {
      const material = this.#material
      for (let round = 0; round < MAX_ROUNDS; round++) {
        const plan = new Plan(material, options)
        if (plan.logs[0].choice.turns.size === 0) throw new Refused('nothing-to-share')
        const { log, ...finished } = await write(plan, options, onProgress)
        const { leaks, found } = await rescan(finished, log, material.found, options, (fraction) =>
          onProgress?.({ phase: 'searching', fraction }),
        )
        const known = new Set(material.found.map(({ value }) => value))
        const missed = found.filter(({ value }) => !known.has(value))
        if (missed.length === 0 && !leaks) return { ...finished, ...contentsOf(plan) }
        if (missed.length === 0) break
        material.found = material.found.concat(missed)
      }
      throw new Refused('secret-left')
    })
  }
}

async function write(plan: Plan, options: ShareOptions, onProgress?: OnProgress) {
  const [main, ...subagents] = plan.logs
  const rewrite = (log: typeof main) =>
    rewriteLog(log.survey.file, plan.rewriteOf(log), { hints: log.survey.hints, onProgress })
  const { file: log, header } = await rewrite(main)
  const name = `dsh-${sessionFolderOf(header.id).slice(0, 80)}.${options.format}`
  if (options.format !== 'zip')
    return { name, log, file: await render(log, dialectOf(header.version), plan, options, onProgress) }

  const files = [{ name: logName(header.version, false), content: textOf(log) }]
  for (const subagent of subagents) {
    const { file, header } = await rewrite(subagent)
    files.push({
      name: `subagents/${sessionFolderOf(header.id)}/${logName(header.version, false)}`,
      content: textOf(file),
    })
  }
  const media = [...plan.attachments.values()].map(({ name, file }) => ({ name, content: file }))
  return { name, log, file: await writeArchive([...files, ...media]) }
}

async function render(log: Blob, dialect: Dialect, plan: Plan, options: ShareOptions, onProgress?: OnProgress) {
  const document = new Document(dialect, options, plan.attachments)
  const add = (segment: Entry[]) => segment.forEach((entry) => document.add(entry))
  await readLog(
    log,
    () => ({ add }),
    {},
    (fraction) => onProgress?.({ phase: 'writing', fraction }),
  )
  return document.finish(log)
}

export function openSharer(
  { main, original, subagents = [], findAttachment, homes = [] }: ShareSource,
  onProgress?: OnProgress,
) {
  return outcomeOf(async () => {
    const detector = new Detector()
    const survey = (input: ShareInput) =>
      surveyLog(input, detector, (fraction) => onProgress?.({ phase: 'reading', fraction }))
    const first = await survey(main)
    if (original) await survey(original)
    const others: Survey[] = []
    for (const input of subagents) {
      // One that cannot be read cannot be masked either, and stays behind.
      const outcome = await outcomeOf(() => survey(input))
      if (outcome.ok) others.push(outcome.value)
    }
    others.sort((a, b) => a.header.delegationDepth - b.header.delegationDepth)
    for (const value of homes) detector.add({ kind: 'home', value })

    const attachments: Material['attachments'] = new Map()
    for (const id of new Set([first, ...others].flatMap((log) => [...log.attachments]))) {
      const file = await findAttachment?.(id)
      attachments.set(id, file && (await loadAttachment(file, detector)))
    }
    return new Sharer({ surveys: [first, ...others], attachments, found: detector.found })
  })
}
