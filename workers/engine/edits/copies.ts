// The records that repeat an edited message or call, and that the model never sees.
import type { CardEdit } from '../api/edits.ts'
import { type Entry, type EntryOf, markChanged, type Message } from '../format/events.ts'
import { offloadTargets } from '../format/references.ts'
import { isJson, isList, isObject } from '../rows/json.ts'
import { contentOf } from './content.ts'

const TITLE_CHARACTERS = 60
/** What a tool logs of its arguments while it runs. These records do not name their call. */
const ARGUMENT_RECORDS = new Set(['todo/write', 'web/deepseek-search-llm-request'])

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

interface Change {
  before: string
  after: string
}

/** A model writes titles too, with its own capitals and punctuation, and in Chinese with no spaces. */
function losesWordOf(title: string, change: Change) {
  const [text = '', before = '', after = ''] = [title, change.before, change.after].map((one) => one.toLowerCase())
  const segments = [...new Intl.Segmenter('en', { granularity: 'word' }).segment(text)]
  const words = [...text.split(/[\s…]+/), ...segments.flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []))]
  return words.some((word) => before.includes(word) && !after.includes(word))
}

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : []

export class Copies {
  /** The prompts that changed, by seq. */
  readonly prompts = new Map<number, Change>()
  /** The seqs of messages that were excluded, or that lost an attachment. */
  readonly thinned = new Set<number>()
  readonly #ofCall: (callId: string) => CardEdit | undefined
  readonly #droppedApprovals = new Set<unknown>()
  /** The texts that the calls of this step have lost from their arguments. */
  #lostArguments: string[] = []

  constructor(ofCall: (callId: string) => CardEdit | undefined) {
    this.#ofCall = ofCall
  }

  noteArguments(before: string, after = '{}') {
    const [old = [], kept = []] = [before, after].map((json) => (isJson(json) ? textsIn(JSON.parse(json)) : []))
    this.#lostArguments = this.#lostArguments.concat(old.filter((text) => text && !kept.includes(text)))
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
      case 'step/end':
        this.#lostArguments = []
        return true
      case 'other':
        if (ARGUMENT_RECORDS.has(entry.type))
          return !textsIn(entry.data).some((text) => this.#lostArguments.some((lost) => text.includes(lost)))
        return entry.type.startsWith('approval/') ? this.#keepsApproval(entry) : this.#keepsOffload(entry)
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
