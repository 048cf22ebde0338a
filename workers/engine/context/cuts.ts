// The proposal for an indexed log, as edits of its cards.
import type { Cut } from '../api/context.ts'
import { keyOf } from '../api/edits.ts'
import type { LoggedEvent } from '../api/messages.ts'
import type { Card } from '../api/types.ts'
import { headAt } from '../cards/card-heads.ts'
import type { LogIndex } from '../cards/log-index.ts'
import type { LogView } from '../cards/log-view.ts'
import { fingerprintOf } from '../edits/content.ts'
import type { Payloads } from '../format/events.ts'
import { dialectOf } from '../format/versions.ts'
import { propose } from './propose.ts'
import { toolUseOf } from './tool-use.ts'

/** Reading several cards at once spares a browser most of the waits for the file. */
const CARDS_AT_ONCE = 64

function latestTurnOf({ heads, summary }: LogIndex) {
  for (let index = summary.cards - 1; index >= 0; index--) {
    const { kind, turn } = headAt(heads, index)
    if (kind === 'step') return turn
  }
  return 0
}

/** The cards whose keys are in `stagedKeys` have edits of the user's. They are neither cut nor counted on. */
export async function proposeCuts(view: LogView, index: LogIndex, stagedKeys: readonly string[] = []): Promise<Cut[]> {
  const dialect = dialectOf(index.summary.header.version)
  const latestTurn = latestTurnOf(index)
  const staged = new Set(stagedKeys)
  const cards = view.cards(index.context)

  let tokensLeft = cards.reduce((sum, { tokens }) => sum + tokens, 0)
  const toolCards = cards
    .map((card) => ({ card, tokensOnward: (tokensLeft -= card.tokens) + card.tokens }))
    .filter(({ card }) => card.kind === 'tool' && !staged.has(keyOf(card)))

  async function useOf(place: { card: Card; tokensOnward: number }) {
    const [call, result] = (await view.events(place.card.index)) as unknown as LoggedEvent[]
    if (!call || !result) return []
    return [
      { ...place, ...toolUseOf(call.data as Payloads['tool/call'], result, place.card.turn < latestTurn, dialect) },
    ]
  }
  const uses = []
  for (let at = 0; at < toolCards.length; at += CARDS_AT_ONCE)
    uses.push(...(await Promise.all(toolCards.slice(at, at + CARDS_AT_ONCE).map(useOf))).flat())

  return propose(uses).map(({ use: { card, tokensOnward, texts }, reason, patch, savedTokens }) => {
    const { messageId = '', callId } = card
    const base = fingerprintOf({ texts, attachments: [] })
    return { reason, card, savedTokens, tokensOnward, edit: { kind: 'tool', messageId, callId, base, patch } }
  })
}
