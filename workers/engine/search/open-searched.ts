// A log as the mender reads it, for a search. Whatever its damage, these are the cards that the viewer shows.
import type { SessionFacts } from '../api/session-search.ts'
import type { Card, CardPart, Hints, Outcome } from '../api/types.ts'
import { partsOf } from '../cards/card-text.ts'
import { indexLog } from '../cards/log-index.ts'
import { LogView } from '../cards/log-view.ts'

export interface SearchedCard extends Card {
  parts: CardPart[]
}

export interface OpenedLog {
  facts: SessionFacts
  /** Those that match `search` and pass `isWanted`, in the log's order. */
  cards(search: string, isWanted: (card: Card) => boolean): AsyncGenerator<SearchedCard>
}

export async function openSearched(file: Blob, hints: Hints): Promise<Outcome<OpenedLog>> {
  const indexed = await indexLog(file, { hints })
  if (!indexed.ok) return indexed
  const view = new LogView(file, indexed.value)
  const { header, title, turns, lastTime } = indexed.value.summary
  const facts = {
    sessionId: header.id,
    title: title || (turns.find(({ preview }) => preview)?.preview ?? ''),
    cwd: header.cwd,
    parentSession: header.parentSession,
    isSubagent: header.origin === 'subagent',
    turns: turns.length,
    lastTime,
  }
  async function* cards(search: string, isWanted: (card: Card) => boolean) {
    for (const index of await view.query({ view: 'log', search })) {
      const [card] = view.cards([index])
      if (card && isWanted(card))
        yield { ...card, preview: '', parts: (await view.events(index)).flatMap((event) => partsOf(card.kind, event)) }
    }
  }
  return { ok: true, value: { facts, cards } }
}
