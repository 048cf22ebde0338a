// What the buttons and keys do to cards. Every change is staged, and none is applied here.
import { computedAsync } from '@vueuse/core'
import {
  type CardContent,
  type CardEffect,
  type DraftTurn,
  EXCLUDED,
  keyOf,
  type Patch,
  patched,
  targetOf,
} from '../../../workers/engine/api/edits.ts'
import type { Card } from '../../../workers/engine/api/types.ts'
import type { EditableCard } from '../../../workers/engine/edits/context-view.ts'
import { t } from '../../locales/edits.ts'
import { EMPTY_TURN, useDrafts } from '../../services/drafts.ts'
import { notify, notifyFailure } from '../../services/notices.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { navigate } from '../../services/route.ts'
import { useStaging } from '../../services/staging.ts'

type Cards = Card[] | Promise<Card[]>

export function useCardEdits() {
  const [log, staging] = [useOpenLog(), useStaging()]
  const canEdit = (card: Card) => staging.isReady && targetOf(card) !== undefined
  /** Earlier versions of a message have the same key as the live one. */
  const editOf = (card: Card) => (card.state === 'live' ? staging.staged.edits.get(keyOf(card)) : undefined)
  const isExcluded = (card: Card) => editOf(card)?.excluded === true
  const read = (card: Card) => log.call((api) => api.editable(card))

  /** An exclusion shows at once, without waiting for the worker's forecast. */
  function changeOf(card: Card): CardEffect | undefined {
    const change = card.state === 'live' ? staging.changes.get(keyOf(card)) : undefined
    return isExcluded(card) && change?.state !== 'excluded' ? EXCLUDED : change
  }

  /** `field` names what is being typed in. */
  function change(card: Card, { content, base }: EditableCard, fields: Patch, field?: string) {
    const [target, edit] = [targetOf(card), editOf(card)]
    if (!target) return
    const logged: Patch = { ...content, dropped: [] }
    const differing = Object.entries({ ...edit?.patch, ...fields }).filter(
      ([name, value]) => !isSame(value, logged[name as keyof Patch]),
    )
    const patch = differing.length ? Object.fromEntries(differing) : undefined
    staging.stage([{ base, ...edit, ...target, patch }], field && `${keyOf(card)} ${field}`)
  }

  /** By default, it includes the cards again if all of them are excluded. */
  const toggleExcluded = (coming: Cards, wanted?: boolean) =>
    staging.inTurn(async () => {
      const cards = (await coming).filter(canEdit)
      const excluded = wanted ?? !cards.every(isExcluded)
      const edits = cards.flatMap((card) => {
        const target = isExcluded(card) !== excluded && targetOf(card)
        return target ? { ...editOf(card), ...target, excluded } : []
      })
      if (edits.length) staging.stage(edits)
    })

  const trim = (coming: Cards) =>
    staging.inTurn(async () => {
      const before = staging.staged
      for (const card of (await coming).filter(canEdit)) {
        const { editable, fields } = await log.call((api) => api.trim(card, editOf(card)?.patch))
        if (fields) change(card, editable, fields)
      }
      if (staging.staged === before) notify({ tone: 'info', title: () => t('nothingToTrim') })
    })

  const reset = (coming: Cards) =>
    staging.inTurn(async () => {
      const targets = (await coming).flatMap((card) => (editOf(card) && targetOf(card)) ?? [])
      if (targets.length) staging.stage(targets)
    })

  async function contentOf(card: Card): Promise<CardContent> {
    if (card.messageId && card.kind !== 'system') return patched((await read(card)).content, editOf(card)?.patch)
    const { parts } = await log.call((api) => api.body(card.index))
    const texts = parts.flatMap((part) => ('text' in part ? [part.whole?.text() ?? Promise.resolve(part.text)] : []))
    return { texts: await Promise.all(texts), attachments: [] }
  }

  async function makeDraft(card: Card) {
    const { texts, name = '', arguments: args, isError = false } = await contentOf(card)
    const text = texts.join('\n\n')
    const turns: Partial<Record<Card['kind'], Partial<DraftTurn>>> = {
      assistant: { reply: text },
      reasoning: { reasoning: text },
      tool: { calls: [{ name, arguments: args || '{}', result: text, isError }] },
    }
    await useDrafts().add([{ ...EMPTY_TURN, ...(turns[card.kind] ?? { prompt: text }) }])
    navigate({ log: log.entry?.id, screen: 'drafts' })
  }

  /** The card's whole content as the log has it. */
  const useEditable = (card: () => Card) => computedAsync(() => read(card()), undefined, { onError: notifyFailure })

  return { canEdit, editOf, changeOf, change, toggleExcluded, trim, reset, makeDraft, useEditable }
}

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b
  const [left, right] = [Object.entries(a), new Map(Object.entries(b))]
  return left.length === right.size && left.every(([key, value]) => value === right.get(key))
}
