// The model's context as something to edit: what each card holds, and what a batch would make of it.
import {
  type CardContent,
  type CardEdit,
  type CardEffect,
  type CardForecast,
  EXCLUDED,
  type Forecast,
  keyOf,
  type Patch,
  patched,
  substitute,
  type Substitution,
  targetOf,
} from '../api/edits.ts'
import type { Block, Message } from '../api/messages.ts'
import type { Card, CardQuery } from '../api/types.ts'
import { previewOfArguments, previewOfBlocks, previewOfTool } from '../cards/card-text.ts'
import type { LogIndex } from '../cards/log-index.ts'
import type { LogView } from '../cards/log-view.ts'
import type { Dialect } from '../format/dialect.ts'
import { isCall, type Payloads } from '../format/events.ts'
import { tokensOf, tokensOfText } from '../format/tokens.ts'
import { dialectOf } from '../format/versions.ts'
import { replacedRange } from '../session/surface.ts'
import { contentOf, editProblem, fingerprintOf, patchBlocks } from './content.ts'
import { editedReply, replyProblem } from './replies.ts'
import { substituteInJson } from './scrub.ts'

export interface EditableCard {
  content: CardContent
  base: string
}

interface Loaded {
  content: CardContent
  /** Of the whole message, or of the tool's output. */
  blocks: Block[]
  isSummary: boolean
}

const NOTHING = { texts: [], attachments: [] }

export class ContextView {
  readonly #view: LogView
  readonly #dialect: Dialect
  readonly #cards: Card[]
  readonly #placeOfKey = new Map<string, number>()
  /** An edit is a new object whenever it changes, so staging one costs only that one. */
  readonly #effects = new WeakMap<CardEdit, CardEffect>()
  /** The blocks of replies that have reasoning, without their texts. */
  readonly #outlines = new Map<number, Block[]>()

  constructor(view: LogView, { summary, context }: LogIndex) {
    this.#view = view
    this.#dialect = dialectOf(summary.header.version)
    this.#cards = view.cards(context)
    this.#cards.forEach((card, place) => this.#placeOfKey.set(keyOf(card), place))
  }

  /** By their places in the context. */
  cards(from: number, to: number) {
    return this.#cards.slice(from, to)
  }

  async read(card: Card): Promise<EditableCard> {
    const { content } = await this.#load(card)
    return { content, base: fingerprintOf(content) }
  }

  async #load({ index, kind, label }: Card): Promise<Loaded> {
    const events = await this.#view.events(index)
    const { data, surfaceOp } = events.at(-1) ?? {}
    if (kind === 'tool') {
      const { content: blocks, isError = false } = this.#dialect.outputOf((data as Payloads['tool/result']).message)
      const call = events.length > 1 ? (events[0]?.data as Payloads['tool/call']) : undefined
      const content = { ...contentOf(blocks), name: label, arguments: call?.arguments, isError }
      return { content, blocks, isSummary: false }
    }
    if (kind !== 'assistant' && kind !== 'reasoning') {
      const { start, end } = replacedRange(surfaceOp) ?? {}
      const { content: blocks } = data as Message
      return { content: contentOf(blocks), blocks, isSummary: kind === 'compaction' || start !== end }
    }
    const { message, usage } = data as Payloads['assistant/message']
    const { content: blocks, source } = message
    // The reply's own fields are on its text card, or on its reasoning if it has no text.
    const hasFields = kind === 'assistant' || !this.#placeOfKey.has(keyOf({ kind: 'assistant', messageId: message.id }))
    const fields = hasFields && { provider: source.provider, model: source.model, usage: usage && { ...usage } }
    return {
      content: { ...contentOf(blocks, kind === 'reasoning' ? kind : 'text'), ...fields },
      blocks,
      isSummary: false,
    }
  }

  /** The search only narrows the field. It takes no quotation mark, and sees arguments with their escapes. */
  #candidates({ find }: Substitution, view: CardQuery['view']) {
    const phrase = find.split(/[^ -~]|["\\/]/).reduce((a, b) => (b.length > a.length ? b : a))
    return this.#view.query({ view, search: `"${phrase}"` })
  }

  /** Whether the substitution would change any card of the full log. */
  async mentions(substitution: Substitution) {
    const replaceInJson = substituteInJson(substitution)
    for (const index of await this.#candidates(substitution, 'log')) {
      const { parts } = await this.#view.body(index)
      if (parts.some((part) => 'text' in part && replaceInJson(part.text) !== part.text)) return true
    }
    return false
  }

  /** The edits that make up a find and replace, on top of those in `staged`. */
  async substitute(substitution: Substitution, staged: ReadonlyMap<string, CardEdit>) {
    const [replaceIn, replaceInJson] = [substitute(substitution), substituteInJson(substitution)]
    const candidates = new Set(await this.#candidates(substitution, 'context'))
    const edits: CardEdit[] = []
    for (const card of this.#cards) {
      const [target, edit] = [targetOf(card), staged.get(keyOf(card))]
      if (!target || !(edit ?? candidates.has(card.index))) continue
      const { content } = await this.#load(card)
      const before = patched(content, edit?.patch)
      const patch: Patch = {}
      const texts = before.texts.map(replaceIn)
      const args = before.arguments && replaceInJson(before.arguments)
      if (texts.some((text, at) => text !== before.texts[at])) patch.texts = texts
      if (args !== before.arguments) patch.arguments = args
      if (patch.texts ?? patch.arguments)
        edits.push({
          ...edit,
          ...target,
          base: edit?.base ?? fingerprintOf(content),
          patch: { ...edit?.patch, ...patch },
        })
    }
    return edits
  }

  async forecast(staged: ReadonlyMap<string, CardEdit>): Promise<Forecast> {
    const effects = new Map<number, CardEffect>()
    const lost: CardForecast[] = []
    for (const [key, edit] of staged) {
      const place = this.#placeOfKey.get(key) ?? -1
      const card = this.#cards[place]
      if (!card) lost.push({ key, place, ...EXCLUDED, problem: editProblem(edit, undefined) })
      else effects.set(place, await this.#effectOf(edit, card))
    }
    await this.#settleReasoning(effects, staged)

    const forecast: Forecast = {
      cards: lost,
      contextCards: this.#cards.length,
      tokensBefore: 0,
      tokensAfter: 0,
      uncachedTokens: 0,
    }
    let isCached = true
    for (const [place, card] of this.#cards.entries()) {
      const effect = effects.get(place)
      if (effect) forecast.cards.push({ key: keyOf(card), place, card, ...effect })
      isCached &&= !effect
      forecast.tokensBefore += card.tokens
      forecast.tokensAfter += (effect ?? card).tokens
      if (!isCached) forecast.uncachedTokens += (effect ?? card).tokens
    }
    return forecast
  }

  async #effectOf(edit: CardEdit, card: Card): Promise<CardEffect> {
    const known = this.#effects.get(edit)
    if (known) return known
    let effect: CardEffect
    if (edit.excluded) {
      const maySummarise = card.kind === 'compaction' || card.kind === 'injected'
      effect = { ...EXCLUDED, problem: editProblem(edit, NOTHING, maySummarise && (await this.#load(card)).isSummary) }
    } else {
      const { content, blocks } = await this.#load(card)
      const type = card.kind === 'reasoning' ? 'reasoning' : 'text'
      const own = blocks.filter((block) => !isCall(block) && (block.type === 'reasoning') === (type === 'reasoning'))
      const after = patchBlocks(own, edit.patch ?? {}, type)
      const callOf = ({ name = '', arguments: args = '' }: CardContent) => ({
        args,
        tokens: tokensOfText(name) + tokensOfText(args),
      })
      const [oldCall, call] = [callOf(content), callOf(patched(content, edit.patch))]
      const tokens = card.tokens + tokensOf(after) - tokensOf(own) + call.tokens - oldCall.tokens
      const said = previewOfBlocks(after)
      const preview =
        card.kind === 'tool' ? previewOfTool(previewOfArguments(call.args, edit.patch?.name ?? card.label), said) : said
      effect = { state: 'edited', tokens, preview, problem: editProblem(edit, content) }
    }
    this.#effects.set(edit, effect)
    return effect
  }

  /** Reasoning goes with the rest of its reply, and may not go without its calls. */
  async #settleReasoning(effects: Map<number, CardEffect>, staged: ReadonlyMap<string, CardEdit>) {
    const byCall = new Map([...staged.values()].map((edit) => [edit.callId, edit]))
    for (const [place, card] of this.#cards.entries()) {
      if (card.kind !== 'reasoning') continue
      if (effects.get(place)?.state !== 'excluded' && effects.get(place + 1)?.state !== 'excluded') continue
      const outline = this.#outlines.get(place) ?? (await this.#load(card)).blocks.map(outlineOf)
      this.#outlines.set(place, outline)
      const [reasoning, assistant] = [staged.get(keyOf(card)), staged.get(keyOf({ ...card, kind: 'assistant' }))]
      const edited = editedReply(outline, { reasoning, assistant, ofCall: (id) => byCall.get(id) })
      const problem = replyProblem(edited, reasoning)
      if (problem ?? !edited.length)
        effects.set(place, { ...EXCLUDED, problem: problem ?? effects.get(place)?.problem })
    }
  }
}

const outlineOf = (block: Block): Block =>
  isCall(block) ? { ...block, arguments: '' } : 'text' in block ? { ...block, text: '' } : block
