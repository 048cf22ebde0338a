// Searches or describes one log that has no index, as the command does.
import type { Hit, SessionFacts } from '../api/session-search.ts'
import type { Card, Hints, Outcome } from '../api/types.ts'
import { type Bytes, concat, hasAt } from '../container/bytes.ts'
import { MAGIC, MAX_BLOCK_BYTES } from '../container/frames.ts'
import { scanPieces } from '../container/scan.ts'
import { decodeFrames } from '../container/zstd.ts'
import { MIB } from '../limits.ts'
import { Refused } from '../refused.ts'
import { type HitCard, hitMaker } from './hits.ts'
import { isInTime, isSaid, matchesTitle, type Query } from './query.ts'
import { rowPatternsOf, Skimmer } from './skim.ts'
import { demand, NeedsMender, StoredRows } from './stored-rows.ts'

/** A skimmed log is in memory whole, and as one string. The mender streams a larger one. */
export const MAX_SKIMMED_BYTES = 256 * MIB

export interface LogToSearch {
  /** Left out for a file that is too large to skim. */
  bytes?: Bytes
  file: () => Blob
  hints: Hints
}

/** Nothing if the log does not match. It may have no hits, if its title matches or nothing was searched for. */
export type Searched = { facts: SessionFacts; hits: Hit[] } | undefined

export interface SearchOptions {
  /** Without one, every log matches. */
  query?: Query
  /** A log is read no further than to this many hits. */
  mostHits: number
  /** Gives one character for each byte. Only the platform can do that quickly. */
  asLatin1: (bytes: Bytes) => string
}

/** A killed or running DSH leaves its last frame unfinished, which is too common to leave to the mender. */
async function textOf(stored: Bytes | undefined) {
  demand(stored && hasAt(stored, MAGIC))
  const whole = decodeFrames(stored, MAX_SKIMMED_BYTES / MAX_BLOCK_BYTES)
  if (whole) return whole
  const texts: Bytes[] = []
  for await (const { piece, text } of scanPieces(new Blob([stored]))) {
    demand(piece.damage === undefined || piece.damage === 'torn-tail')
    demand(piece.offset + text.length <= MAX_SKIMMED_BYTES)
    texts.push(text.slice())
  }
  return concat(texts)
}

export function logSearcher({ query, mostHits, asLatin1 }: SearchOptions) {
  const patterns = rowPatternsOf(query?.terms ?? [])
  const hitOf = hitMaker(query?.terms ?? [])

  const resultOf = (facts: SessionFacts, hits: Hit[]): Searched =>
    !query || (query.isInProject(facts.cwd) && (hits.length || matchesTitle(query, facts)))
      ? { facts, hits }
      : undefined

  function skim(text: Bytes) {
    const skimmer = new Skimmer(new StoredRows(text, asLatin1(text)))
    if (!query) return resultOf(skimmer.facts(), [])
    if (!query.wantsRecords && !skimmer.mayHold(patterns)) return undefined
    const facts = skimmer.facts()
    if (!query.isInProject(facts.cwd)) return undefined
    demand(patterns[0] && !query.needsWholeLog && !query.wantsRecords)
    const hits: Hit[] = []
    for (const card of skimmer.cardsWith(patterns[0])) {
      const passes = isInTime(query, card.time) && query.cards.passes(card as HitCard & Card)
      if (passes && query.cards.matches(card.label, card.parts)) hits.push(hitOf(card))
      if (hits.length === mostHits) break
    }
    return resultOf(
      facts,
      hits.sort((a, b) => a.seq - b.seq),
    )
  }

  async function mend({ file, hints }: LogToSearch): Promise<Outcome<Searched>> {
    const { openSearched } = await import('./open-searched.ts')
    const opened = await openSearched(file(), hints)
    if (!opened.ok) return opened
    const hits: Hit[] = []
    if (query) {
      const isWanted = (card: Card) => isSaid(card) !== query.wantsRecords && isInTime(query, card.time)
      for await (const card of opened.value.cards(query.inCards, isWanted))
        if (hits.push(hitOf(card)) === mostHits) break
    }
    return { ok: true, value: resultOf(opened.value.facts, hits) }
  }

  return async (log: LogToSearch): Promise<Outcome<Searched>> => {
    try {
      return { ok: true, value: skim(await textOf(log.bytes)) }
    } catch (error) {
      if (error instanceof NeedsMender || error instanceof Refused) return mend(log)
      throw error
    }
  }
}
