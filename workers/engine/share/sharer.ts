// Sharing: read a session once, review it any number of times, and export it. Loads the secret rules.
import type { Batch } from '../api/edits.ts'
import type { ShareContents, SharedFile, ShareOptions, ShareReview } from '../api/share.ts'
import type { Header, Outcome, Progress } from '../api/types.ts'
import { editLog } from '../edits/apply.ts'
import { dialectOf } from '../format/versions.ts'
import { outcomeOf, Refused } from '../limits.ts'
import { readLog } from '../read-log.ts'
import { Rewriter } from '../rewrite/rewriter.ts'
import { loadAttachment } from './attachments.ts'
import { type Chosen, type Material, Plan } from './plan.ts'
import { Preview } from './render/document.ts'
import { rescan } from './rescan.ts'
import { Detector } from './secrets/detector.ts'
import { type ShareInput, type Survey, surveyLog } from './survey.ts'
import { writeShared } from './write.ts'

/** Masking can bring to light a value that the first search missed. The export then starts over, with that one too. */
const MAX_ROUNDS = 3

type OnProgress = (progress: Progress) => void

export interface ShareSource {
  main: ShareInput
  /** Edits to `main` that are not applied yet. A secret in what they remove is masked too. */
  staged?: Batch
  subagents?: ShareInput[]
  findAttachment?: (attachmentId: string) => Blob | undefined | Promise<Blob | undefined>
  /** Folders to mask as a home, beyond those that the log's text gives away. */
  homes?: string[]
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
    const [main, ...subagents] = plan.logs
    async function mask(log: Chosen) {
      const { file, hints } = log.survey
      function makeSink(header: Header) {
        const preview = new Preview(dialectOf(header.version), options, plan.attachments)
        return Object.assign(new Rewriter(header, plan.rewriteOf(log), preview.add), { preview })
      }
      const read = await readLog(file, makeSink, { hints, skims: true }, (fraction) =>
        onProgress?.({ phase: 'searching', fraction }),
      )
      read.sink.finish(read)
      return read.sink.preview
    }
    const preview = (await mask(main)).finish()
    for (const subagent of subagents) await mask(subagent)
    return { ...contentsOf(plan), choices: main.survey.history.turns, preview }
  }

  export(options: ShareOptions, onProgress?: OnProgress): Promise<Outcome<SharedFile>> {
    return outcomeOf(async () => {
      const material = this.#material
      for (let round = 0; round < MAX_ROUNDS; round++) {
        const plan = new Plan(material, options)
        if (plan.logs[0].choice.turns.size === 0) throw new Refused('nothing-to-share')
        const written = await writeShared(plan, options, onProgress)
        const { fault, leaks, findsMore } = await rescan(written, material.detector, options, (fraction) =>
          onProgress?.({ phase: 'searching', fraction }),
        )
        if (fault) throw new Refused('unverified-output', { code: fault.code, line: fault.line ?? 0 })
        if (findsMore) continue
        if (leaks) break
        return { name: written.name, file: written.file, ...contentsOf(plan) }
      }
      throw new Refused('secret-left')
    })
  }
}

export function openSharer(
  { main, staged, subagents = [], findAttachment, homes = [] }: ShareSource,
  onProgress?: OnProgress,
) {
  return outcomeOf(async () => {
    const detector = new Detector()
    const survey = (input: ShareInput) =>
      surveyLog(input, detector, (fraction) => onProgress?.({ phase: 'reading', fraction }))
    async function surveyEdited(batch: Batch): Promise<Survey> {
      const edited = await editLog(main.file, batch, { hints: main.hints, onProgress })
      if (!edited.ok) throw new Refused(edited.refusal.code, edited.refusal.params)
      const [after, before] = [await survey({ file: edited.value.file }), await survey(main)]
      before.history.withdraw(new Set(batch.edits.map(({ messageId }) => messageId)))
      return { ...after, unedited: before }
    }
    const first = await (staged ? surveyEdited(staged) : survey(main))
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
    return new Sharer({ surveys: [first, ...others], attachments, detector, scrubs: staged?.scrubs ?? [] })
  })
}
