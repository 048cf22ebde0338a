// Sharing: read a session once, review it any number of times, and export it. Loads the secret rules.
import type { Batch } from '../api/edits.ts'
import type { ShareContents, SharedFile, ShareOptions, ShareReview } from '../api/share.ts'
import type { Header, Outcome, Progress } from '../api/types.ts'
import { editLog } from '../edits/apply.ts'
import { scrubber } from '../edits/scrub.ts'
import type { Entry } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import { outcomeOf, Refused } from '../refused.ts'
import { loadAttachment } from './attachments.ts'
import { type Material, Plan } from './plan.ts'
import { Preview } from './render/document.ts'
import { scannerFor } from './scanner.ts'
import { Finder } from './secrets/finder.ts'
import { type ShareInput, type Survey, surveyLog } from './survey.ts'
import { writeShared } from './write.ts'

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

  /** What an export with these options would hold, with one page of it to read. A throw in `onProgress` abandons it. */
  async review(
    options: ShareOptions,
    page = 0,
    onProgress?: (progress: Progress) => Promise<void> | void,
  ): Promise<ShareReview> {
    const plan = new Plan(this.#material, options)
    const preview = new Preview(options, plan.attachments, page)
    for (const log of plan.logs) {
      preview.startLog(dialectOf(log.survey.header.version))
      await plan.replay(log, preview.add, (fraction) => onProgress?.({ phase: 'writing', fraction }))
    }
    const { history } = plan.logs[0].survey
    const choices = history.turns.map(({ turn, preview }) => ({ turn, turnNumber: history.numberOf(turn), preview }))
    return { ...contentsOf(plan), choices, preview: preview.finish() }
  }

  export(options: ShareOptions, onProgress?: OnProgress): Promise<Outcome<SharedFile>> {
    return outcomeOf(async () => {
      const plan = new Plan(this.#material, options)
      if (plan.logs[0].choice.turns.size === 0) throw new Refused('nothing-to-share')
      return { ...(await writeShared(plan, options, onProgress)), ...contentsOf(plan) }
    })
  }
}

export function openSharer(
  { main, staged, subagents = [], findAttachment, homes = [] }: ShareSource,
  onProgress?: OnProgress,
) {
  return outcomeOf(async () => {
    const detector = scannerFor(main.file)
    const survey = (input: ShareInput, makeEdit?: typeof scrubbing) =>
      surveyLog(input, detector, (fraction) => onProgress?.({ phase: 'searching', fraction }), makeEdit)
    function scrubbing({ version }: Header) {
      const scrubs = staged?.scrubs.map((scrub) => scrubber(scrub, dialectOf(version))) ?? []
      return (segment: Entry[]) => scrubs.reduce((entries, scrub) => scrub(entries), segment)
    }
    async function surveyEdited(batch: Batch): Promise<Survey> {
      const edited = await editLog(main.file, batch, { hints: main.hints, onProgress })
      if (!edited.ok) throw new Refused(edited.refusal.code, edited.refusal.params)
      const [after, before] = [await survey({ file: edited.value.file }), await survey(main)]
      before.history.withdraw(new Set(batch.edits.map(({ messageId }) => messageId)))
      return { ...after, unedited: { header: before.header, history: before.history } }
    }
    const first = await (staged ? surveyEdited(staged) : survey(main))
    const others: Survey[] = []
    for (const input of subagents) {
      // One that cannot be read cannot be masked either, and stays behind.
      const outcome = await outcomeOf(() => survey(input, staged?.scrubs.length ? scrubbing : undefined))
      if (outcome.ok) others.push(outcome.value)
    }
    others.sort((a, b) => a.header.delegationDepth - b.header.delegationDepth)
    for (const value of homes) detector.add({ kind: 'home', value, isSure: true }, 'home-folder')

    const attachments: Material['attachments'] = new Map()
    for (const [id, name] of new Map([first, ...others].flatMap((log) => [...log.attachments]))) {
      const file = await findAttachment?.(id)
      attachments.set(id, file && (await loadAttachment(file, detector, name)))
    }
    return new Sharer({ surveys: [first, ...others], attachments, finder: new Finder(await detector.finish()) })
  })
}
