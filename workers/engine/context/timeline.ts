// How the context of an indexed log grew, and what its compactions took out of it. It reads no card's body.
import { type CompactedCards, type Compaction, type ContextSize, isGapNote, isSummary } from '../api/context.ts'
import { type CardHead, headAt } from '../cards/card-heads.ts'
import { groupOf, type LogIndex, noTokens } from '../cards/log-index.ts'
import type { LogView } from '../cards/log-view.ts'

const isOfReply = ({ kind }: CardHead) => kind === 'reasoning' || kind === 'assistant' || kind === 'tool'
const tokensIn = (cards: CardHead[]) => cards.reduce((sum, { tokens }) => sum + tokens, 0)

export class Timeline {
  readonly #view: LogView
  readonly #heads: CardHead[]
  /** The cards that each card took out of the context, by its index. */
  readonly #hidden: Map<number | undefined, CardHead[]>
  /** The summary for which each summary and each of its notes stands. Notes come just before their summary. */
  readonly #summaryOf = new Map<number | undefined, number>()

  constructor(view: LogView, { heads, summary }: LogIndex) {
    this.#view = view
    this.#heads = Array.from({ length: summary.cards }, (_, index) => headAt(heads, index))
    this.#hidden = Map.groupBy(
      this.#heads.filter(({ hiddenBy }) => hiddenBy),
      ({ hiddenBy }) => hiddenBy,
    )
    let next = 0
    for (const head of this.#heads.toReversed()) {
      if (isSummary(head)) next = head.index
      const standsIn = isSummary(head) || this.#hidden.get(head.index)?.[0]?.state === 'compacted'
      if (standsIn && next) this.#summaryOf.set(head.index, next)
    }
  }

  /** One for each turn that asked the model, and one for now. */
  sizes(): ContextSize[] {
    const sizes: ContextSize[] = []
    const tokens = noTokens()
    let [compactions, hasAsked] = [0, false]
    function measure(turn?: number) {
      sizes.push({ turn, tokens: { ...tokens }, compactions })
      compactions = 0
      hasAsked = false
    }
    for (const head of this.#heads) {
      if (head.tokens) tokens[groupOf(head.kind)] += head.tokens
      for (const gone of this.#hidden.get(head.index) ?? []) tokens[groupOf(gone.kind)] -= gone.tokens
      if (isSummary(head)) compactions++
      hasAsked ||= head.kind === 'step'
      if (head.kind === 'turn-end' && hasAsked) measure(head.turn)
    }
    measure()
    return sizes
  }

  compactions(): Compaction[] {
    return this.#view.cards(this.#heads.filter(isSummary).map(({ index }) => index)).map((summary) => {
      const hidden = this.#hiddenUnder(summary.index)
      return { summary, hiddenCards: hidden.length, hiddenTokens: tokensIn(hidden) }
    })
  }

  /** The compactions that these cards stand for, each as its summary or as one of its notes. */
  compacted(indexes: number[]): CompactedCards[] {
    const summaries = indexes.flatMap((index) => this.#summaryOf.get(index) ?? [])
    const { places, steps } = this.#origins()
    const placeOf = ({ index }: CardHead) => places[index] ?? index
    return this.#view.cards([...new Set(summaries)].sort((a, b) => a - b)).map((summary) => {
      const hidden = this.#hiddenUnder(summary.index).sort((a, b) => placeOf(a) - placeOf(b))
      const cards = this.#view.cards(hidden.map(({ index }) => index)).filter(({ messageId }) => !isGapNote(messageId))
      const groups = Map.groupBy(cards, (card) => (isOfReply(card) ? steps[placeOf(card)] : card))
      return { summary, groups: [...groups.values()] }
    })
  }

  #hiddenUnder(summary: number) {
    return [...this.#summaryOf].flatMap(([card, own]) => (own === summary ? (this.#hidden.get(card) ?? []) : []))
  }

  /** For each card, the index of the card whose place in the context it has, and that of the step in which it lies. */
  #origins() {
    const [places, steps]: [number[], number[]] = [[], []]
    for (const { index, kind } of this.#heads) {
      const hidden = this.#hidden.get(index) ?? []
      places.push(hidden.reduce((first, card) => Math.min(first, places[card.index] ?? first), index))
      steps.push(kind === 'step' ? index : (steps.at(-1) ?? 0))
    }
    return { places, steps }
  }
}
