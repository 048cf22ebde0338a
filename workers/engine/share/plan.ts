// Turns the user's choices into one rewrite for each log that goes along.
import { SHARED_CWD, SHARED_ID_PREFIX, type ShareOptions } from '../api/share.ts'
import type { Attachment } from '../api/types.ts'
import { storeCaughtUp } from '../container/store.ts'
import type { Entry } from '../format/events.ts'
import { mapAttachments } from '../rewrite/attachments.ts'
import { type Rewrite, Rewriter, type Transform, without } from '../rewrite/rewriter.ts'
import { type Loaded, shareAttachment, type SharedAttachment } from './attachments.ts'
import type { Appended, Turn } from './history.ts'
import { importedPreset, safeToImport } from '../import/import.ts'
import type { Finder } from './secrets/finder.ts'
import { Masker } from './secrets/masker.ts'
import { maskEntries } from './secrets/walk.ts'
import { type Choice, Selection } from './selection.ts'
import type { Survey } from './survey.ts'
import { titled } from './title.ts'
import { trimmed } from './trim.ts'

export interface Material {
  /** The main log first. A subagent comes after its parent. */
  surveys: [Survey, ...Survey[]]
  attachments: Map<string, Loaded | undefined>
  finder: Finder
}

export interface Chosen {
  survey: Survey
  choice: Choice
  id: string
  parentId?: string
}

function choose({ history }: Survey, isWanted: (turn: Turn) => boolean, { toolOutput }: ShareOptions): Choice {
  const { turns } = history
  const firstLeftOut = turns.find((turn) => !isWanted(turn))?.turn ?? Infinity
  return {
    turns: new Set(turns.filter(isWanted).map(({ turn }) => turn)),
    summariesBefore: toolOutput ? firstLeftOut : 0,
  }
}

const isWhole = ({ survey, choice }: Chosen) =>
  !survey.unedited && survey.history.withdrawn.size === 0 && choice.summariesBefore === Infinity

/**
 * When the first step of the parent began that is left out or changed, from the one that started the subagent on.
 * What the subagent was told from then on would repeat it.
 */
function sharedUntil(parent: Chosen, { header }: Survey) {
  const { appended, withdrawn } = (parent.survey.unedited ?? parent.survey).history
  const at = appended.findLastIndex(({ role, time }) => role === 'assistant' && time <= header.createdAt)
  if (at < 0) return isWhole(parent) ? Infinity : -Infinity
  let step: Appended | undefined
  for (const message of appended.slice(at)) {
    if (message.role === 'assistant' || message.turn !== step?.turn) step = message
    if (withdrawn.has(message.seq) || !parent.choice.turns.has(message.turn)) return step.time
  }
  return Infinity
}

const storedId = (survey: Survey) => (survey.unedited ?? survey).header.id

function chooseLogs([main, ...subagents]: Material['surveys'], options: ShareOptions, masker: Masker) {
  const leftOut = new Set(options.leftOutTurns)
  const id =
    SHARED_ID_PREFIX + masker.maskName(main.header.id, 'id').replace(/^session-(shared-|repaired-|edited-)?/, '')
  const chosen: [Chosen, ...Chosen[]] = [
    { survey: main, id, choice: choose(main, ({ turn }) => !leftOut.has(turn), options) },
  ]
  for (const survey of options.format === 'zip' && options.toolOutput ? subagents : []) {
    const isOwn = (other: Survey) => storedId(other) === survey.header.parentSession
    // A repaired log has a new id, which its subagents do not know. An edited one may have lost their calls too.
    const isAdopted = storedId(main).startsWith('session-repaired-') && ![main, ...subagents].some(isOwn)
    const parent = isAdopted ? chosen[0] : chosen.find((other) => isOwn(other.survey))
    if (survey.header.origin !== 'subagent' || !parent) continue
    const until = sharedUntil(parent, survey)
    if (until <= survey.header.createdAt) continue
    const first = survey.history.turns.find(({ inherited }) => !inherited)?.turn
    // What it inherited is a copy of its parent's turns, as they were before any edit.
    const isWanted = ({ turn, inherited, time }: Turn) => (inherited ? isWhole(parent) : turn === first || time < until)
    const choice = choose(survey, isWanted, options)
    const ownId = masker.maskName(survey.header.id, 'id')
    if (!chosen.some((other) => other.id === ownId)) chosen.push({ survey, choice, id: ownId, parentId: parent.id })
  }
  return chosen
}

export class Plan {
  readonly masker: Masker
  readonly logs: [Chosen, ...Chosen[]]
  /** The attachments that the rewritten logs refer to, by their new ids. */
  readonly attachments = new Map<string, SharedAttachment>()
  readonly withheld = new Set<string>()
  readonly #options: ShareOptions
  readonly #material: Material

  constructor(material: Material, options: ShareOptions) {
    this.masker = new Masker(material.finder, options)
    this.logs = chooseLogs(material.surveys, options, this.masker)
    this.#options = options
    this.#material = material
  }

  /** Hands over each entry of the masked log, and returns its header. A throw in `onProgress` abandons it. */
  async replay(log: Chosen, use: (entry: Entry) => void, onProgress: (fraction: number) => Promise<void> | void) {
    const { draft, header } = log.survey
    const rewriter = new Rewriter(draft.header, this.#rewriteOf(log), use)
    await draft.replay(
      (segment) => rewriter.add(segment),
      async (fraction) => {
        await onProgress(fraction)
        await storeCaughtUp()
      },
    )
    return rewriter.finish({ header, events: 0, surface: [] }).header
  }

  #rewriteOf(log: Chosen): Rewrite {
    const { survey, choice, id, parentId } = log
    const { parentSession, agentPreset } = survey.header
    const masked: Transform = {
      segment: (entries) => {
        const start = entries.findLast((entry) => entry.kind === 'turn/start')
        const turn = start ? survey.history.numberOf(start.data.turn) : this.masker.turn
        this.masker.turn = log === this.logs[0] ? turn : 0
        return maskEntries(entries, this.masker)
      },
    }
    return {
      header: {
        id,
        cwd: SHARED_CWD,
        agentPreset: importedPreset(agentPreset),
        parentSession: parentId ?? (parentSession && this.masker.maskName(parentSession, 'id')),
      },
      makeTransforms: (_header, dialect) => [
        new Selection(survey.history, choice, dialect),
        trimmed(this.#options, dialect),
        without(
          ({ type, data }) =>
            type === 'subagent/catalog' && !this.logs.some(({ id }) => 'childId' in data && id === data.childId),
        ),
        mapAttachments((attachment) => this.#share(attachment), 'was left out'),
        masked,
        titled(),
        safeToImport(),
      ],
    }
  }

  #share(attachment: Attachment) {
    const loaded = this.#material.attachments.get(attachment.attachmentId)
    const isImage = Boolean(loaded?.image ?? attachment.mediaType?.startsWith('image/'))
    if (isImage && !this.#options.images) return undefined
    const shared = loaded && shareAttachment(attachment, loaded, this.masker)
    if (shared) this.attachments.set(shared.attachment.attachmentId, shared)
    else this.withheld.add(attachment.attachmentId)
    return shared?.attachment
  }
}
