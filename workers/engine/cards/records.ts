// DSH's bookkeeping: the records that no model ever sees, such as steps, titles and the queue's copy of each prompt.
import { splitSearch } from '../api/search.ts'
import type { CardQuery } from '../api/types.ts'
import { headAt } from './card-heads.ts'
import type { LogIndex } from './log-index.ts'

/** The start of a turn, and an end that was not the usual one, belong to the conversation. */
function isRecord({ heads, summary }: LogIndex, index: number) {
  const { kind, state, turn } = headAt(heads, index)
  if (kind === 'turn-end') return summary.turns[turn - 1]?.reason === 'completed'
  return state === 'record' && kind !== 'turn-start'
}

/** Folds the records among `found` away, and counts them. None are folded if they are what the query is after. */
export function foldRecords(log: LogIndex, found: Uint32Array, { view, search = '', withRecords }: CardQuery) {
  const picksCards = splitSearch(search).filters.some(([name]) => name === 'role' || name === 'is')
  const others = view === 'log' && !picksCards ? found.filter((index) => !isRecord(log, index)) : found
  if (!others.length) return { order: found, records: 0 }
  return { order: withRecords ? found : others, records: found.length - others.length }
}
