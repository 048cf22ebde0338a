// The records that repeat an edited message or call, and that the model never sees.
import type { CardEdit } from '../api/edits.ts'
import type { Entry, EntryOf } from '../format/events.ts'
import { offloadTargets } from '../format/references.ts'
import type { Records } from './records.ts'
import { titleFrom } from './restate.ts'

interface Change {
  before: string
  after: string
}

/** A model writes titles too, with its own capitals and punctuation, and in Chinese with no spaces. */
export function losesWordOf(title: string, change: Change) {
  const [text = '', before = '', after = ''] = [title, change.before, change.after].map((one) => one.toLowerCase())
  const segments = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(text)]
  const words = [...text.split(/[\s…]+/), ...segments.flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []))]
  return words.some((word) => before.includes(word) && !after.includes(word))
}

export class Copies {
  /** The prompts that changed, by seq. */
  readonly prompts = new Map<number, Change>()
  /** The seqs of messages that were excluded, or that lost an attachment. */
  readonly thinned = new Set<number>()
  readonly #ofCall: (callId: string) => CardEdit | undefined
  readonly #droppedApprovals = new Set<unknown>()
  readonly #records: Records

  constructor(ofCall: (callId: string) => CardEdit | undefined, records: Records) {
    this.#ofCall = ofCall
    this.#records = records
  }

  /** Brings a record in line with the edits. False if it has to go. */
  keeps(entry: Entry): boolean {
    switch (entry.kind) {
      case 'session/title-llm-request':
        return !entry.data.messageSeqs.some((seq) => this.prompts.has(seq))
      case 'session/title':
        return this.#keepsTitle(entry)
      case 'sub-call/start':
      case 'sub-call/end':
        return !rewords(this.#ofCall(entry.data.rootCallId))
      case 'agent/inbox/spliced':
        for (const copy of entry.data.inserted) this.#records.restateJobNotice(copy, entry)
        return true
      case 'user/message':
        this.#records.restateJobNotice(entry.data, entry)
        return true
      case 'command/run':
      case 'command/done':
        return this.#records.keeps(entry)
      case 'other':
        if (entry.type.startsWith('approval/')) return this.#keepsApproval(entry)
        return this.#keepsOffload(entry) && this.#records.keeps(entry)
      default:
        return true
    }
  }

  /** A title stays unless it repeats a word that was taken out of its prompt. */
  #keepsTitle(entry: EntryOf<'session/title'>) {
    const { title, messageSeqs } = entry.data
    const changed = messageSeqs
      .flatMap((seq) => this.prompts.get(seq) ?? [])
      .find((prompt) => losesWordOf(title, prompt))
    if (!changed) return true
    entry.data.title = titleFrom(changed.after)
    return entry.data.title !== ''
  }

  #keepsApproval({ type, data }: EntryOf<'other'>) {
    const edit = type === 'approval/asked' && typeof data.callId === 'string' ? this.#ofCall(data.callId) : undefined
    if (edit?.excluded || edit?.patch?.arguments !== undefined) this.#droppedApprovals.add(data.id)
    return !this.#droppedApprovals.has(data.id)
  }

  /** An offload counts a message's images, and the count no longer holds. DSH offloads again when it needs to. */
  #keepsOffload(entry: EntryOf<'other'>) {
    const targets = offloadTargets(entry)
    const kept = targets.filter(({ seq }) => !this.thinned.has(seq as number))
    if (kept.length === targets.length) return true
    entry.data.targets = kept
    return kept.length > 0
  }
}

/** Whether a tool card loses any of its words. */
export const rewords = (edit?: CardEdit) =>
  Boolean(edit?.excluded) || (edit?.patch?.texts ?? edit?.patch?.dropped ?? edit?.patch?.arguments) !== undefined
