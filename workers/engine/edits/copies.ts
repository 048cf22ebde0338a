// The records that repeat an edited message or call, and that the model never sees.
import type { CardEdit } from '../api/edits.ts'
import { type Entry, type EntryOf, markChanged, type Message } from '../format/events.ts'
import { offloadTargets } from '../format/references.ts'
import { isList, isObject } from '../rows/json.ts'
import { contentOf } from './content.ts'

const TITLE_CHARACTERS = 60

export const textOf = ({ content }: Pick<Message, 'content'>) => contentOf(content).texts.join('\n')

/** An injected message also keeps its text in its source. */
export function restateSource({ source, content }: Message) {
  const text = textOf({ content })
  const [first] = isList(source.sections) ? source.sections : []
  if (isObject(first)) source.sections = [{ ...first, text }]
  if (typeof source.summary === 'string' && !text.includes(source.summary)) source.summary = titleFrom(text)
}

const titleFrom = (text: string) =>
  Array.from(
    text
      .trim()
      .slice(0, 4 * TITLE_CHARACTERS)
      .replace(/\s+/g, ' '),
  )
    .slice(0, TITLE_CHARACTERS)
    .join('')
    .trimEnd()

export class Copies {
  /** The prompts that changed, by seq. */
  readonly prompts = new Map<number, { before: string; after: string }>()
  /** The seqs of messages that were excluded, or that lost an attachment. */
  readonly thinned = new Set<number>()
  readonly #ofCall: (callId: string) => CardEdit | undefined
  readonly #droppedApprovals = new Set<unknown>()

  constructor(ofCall: (callId: string) => CardEdit | undefined) {
    this.#ofCall = ofCall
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
      case 'other':
        return entry.type.startsWith('approval/') ? this.#keepsApproval(entry) : this.#keepsOffload(entry)
      default:
        return true
    }
  }

  /** A title stays unless it repeats a word that was taken out of its prompt. */
  #keepsTitle(entry: EntryOf<'session/title'>) {
    const words = entry.data.title.split(/[\s…]+/)
    const changed = entry.data.messageSeqs
      .flatMap((seq) => this.prompts.get(seq) ?? [])
      .find(({ before, after }) => words.some((word) => before.includes(word) && !after.includes(word)))
    if (!changed) return true
    entry.data.title = titleFrom(changed.after)
    markChanged(entry)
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
    markChanged(entry)
    return kept.length > 0
  }
}

/** Whether a tool card loses any of its words. */
export const rewords = (edit?: CardEdit) =>
  Boolean(edit?.excluded) || (edit?.patch?.texts ?? edit?.patch?.dropped ?? edit?.patch?.arguments) !== undefined
