// What edits have taken out, to recognise it in records that repeat it whole, cut short, or among words of their own.
import { isCutOf } from '../api/trim.ts'
import type { Entry } from '../format/events.ts'
import { isJson } from '../json.ts'
import { DISTINCT } from './scrub.ts'

/** Shorter texts are found inside others by chance. */
const TELLING_LENGTH = 8
/** An edit that takes out no more words than this is aimed at each of them. */
const FEW_WORDS = 3

interface Loss {
  before: string
  /** All that its message still says. */
  after: string
  /** The message may itself quote a record, as a tool's result or a goal's round does. */
  mayQuote: boolean
}

export const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : []

export const argumentTexts = (json: string) => (isJson(json) ? textsIn(JSON.parse(json)) : [json])

const wordsOf = (text: string) => text.match(/[\p{sc=Latin}\p{N}_-]{4,}|[^\p{sc=Latin}\P{L}]{2,}/gu) ?? []

function lostWords({ before, after }: Loss) {
  const kept = new Set(wordsOf(after))
  const lost = [...new Set(wordsOf(before))].filter((word) => !kept.has(word))
  return after && lost.length <= FEW_WORDS ? lost : lost.filter((word) => DISTINCT.test(word))
}

export class LostText {
  /** Of the step before, and of this one. Records lie beside their message, and a wider search would be slow. */
  #steps: [Loss[], Loss[]] = [[], []]
  #entries: Entry[] = []
  readonly #words = new WeakMap<Loss, Set<string>>()
  readonly #unindexed: Loss[] = []
  readonly #everLost = new Set<string>()

  get isEmpty() {
    return !this.#unindexed.length && !this.#everLost.size
  }

  nextStep(entries: Entry[]) {
    this.#steps = [this.#steps[1], []]
    this.#entries = entries
  }

  note(before: string[], left: string[], mayQuote = false) {
    const after = left.join('\n')
    // A goal or a to-do list that quotes text which was cut only to save room keeps its words.
    const removed = before.filter((text) => !left.some((short) => isCutOf(text, short)))
    for (const text of removed.map((each) => each.trim()).filter((each) => !after.includes(each))) {
      const loss = { before: text, after, mayQuote }
      this.#steps[1].push(loss)
      this.#unindexed.push(loss)
    }
  }

  /** What the message that `text` repeats says now, if `text` is the whole of it. Empty for a part. */
  near(text: string): string | undefined {
    const losses = this.#steps.flat()
    if (!losses.length) return undefined
    const core = text.replace(/…|\.\.\.$/g, '').trim()
    const words = wordsOf(text)
    const loss = losses.find((each) => {
      const { before, after, mayQuote } = each
      if (core === before || (before.length >= TELLING_LENGTH && text.includes(before))) return true
      if (after.includes(core)) return false
      const isPart = !mayQuote && core.length >= TELLING_LENGTH && before.includes(core)
      return isPart || words.some((word) => this.#wordsOf(each).has(word))
    })
    if (!loss || this.#isArgument(core)) return undefined
    return loss.before === core ? loss.after : ''
  }

  anywhere(text: string) {
    for (const loss of this.#unindexed.splice(0))
      for (const lost of [loss.before, ...this.#wordsOf(loss)]) this.#everLost.add(lost)
    return [text.trim(), ...wordsOf(text)].some((part) => this.#everLost.has(part))
  }

  #wordsOf(loss: Loss) {
    const words = this.#words.get(loss) ?? new Set(lostWords(loss))
    this.#words.set(loss, words)
    return words
  }

  /** A call that stays has a right to its own records. */
  #isArgument(text: string) {
    const calls = this.#entries.flatMap((entry) =>
      entry.kind === 'assistant/message' ? entry.data.message.content : [],
    )
    return calls.some((block) => block.type === 'tool-call' && argumentTexts(block.arguments).includes(text))
  }
}
