// The diagnosis of a log, with all that is needed to show and search it without reading it whole again.
import type { CardKind, Finding, LogSummary, Outcome, Progress, TokenGroup } from '../api/types.ts'
import type { Bytes } from '../container/bytes.ts'
import type { Piece } from '../container/scan.ts'
import { isKnownVersion } from '../format/versions.ts'
import { outcomeOf } from '../limits.ts'
import { readLog, type ReadLog, type ReadOptions } from '../read-log.ts'
import { isDamage } from '../report.ts'
import { firstIndexWhere } from '../sorted.ts'
import { CardBuilder } from './card-builder.ts'
import { type CardHead, type PackedHeads, packHeads } from './card-heads.ts'

/** Raise it whenever the same file would give another index, so that cached ones are made again. */
export const INDEX_VERSION = 3

export interface LogIndex {
  version: number
  summary: LogSummary
  heads: PackedHeads
  /** The rest of each card, for a `DetailsReader`. */
  details: Bytes[]
  /** The cards that the model sees next, in its order. */
  context: Uint32Array
  pieces: Piece[]
  /** The log inside the file, if that was wrapped. */
  unwrapped?: Blob
}

export interface IndexOptions extends ReadOptions {
  onProgress?: (progress: Progress) => void
}

const GROUP_OF_KIND: Partial<Record<CardKind, TokenGroup>> = { request: 'system', compaction: 'injected' }

function linkToCards(findings: Finding[], { cards, turns }: CardBuilder) {
  const byLine = findings.length ? cards.toSorted((a, b) => a.line - b.line) : []
  for (const finding of findings) {
    const { line } = finding
    if (!line) continue
    const nearest = byLine[firstIndexWhere(byLine, (other) => other.line >= line)]?.line ?? Infinity
    // What the repair makes shares a line with its neighbour. The last of them is the message, if there is one.
    const card = byLine[firstIndexWhere(byLine, (other) => other.line > nearest) - 1]
    finding.card = card?.index
    const turn = turns[(card?.turn ?? 0) - 1]
    if (turn && isDamage(finding)) turn.damaged = true
  }
}

/** What the diagnosis found. The rules of known versions say nothing about an unknown one. */
export function verdictOf({
  header: { version },
  report,
}: ReadLog<unknown>): Pick<LogSummary, 'health' | 'findings' | 'findingCounts'> {
  const { findings, counts } = report
  if (isKnownVersion(version))
    return { health: findings.some(isDamage) ? 'damaged' : 'healthy', findings, findingCounts: counts }
  const finding: Finding = { code: 'unknown-version', params: { version }, byte: 0, endByte: 0, line: 0 }
  return { health: 'unsupported', findings: [finding], findingCounts: { 'unknown-version': 1 } }
}

function summarise(read: ReadLog<CardBuilder>, context: CardHead[]): LogSummary {
  const { header, events, file, pieces, sink } = read
  const { cards, turns, attachments } = sink
  const { request, ...facts } = sink.facts
  const verdict = verdictOf(read)
  linkToCards(verdict.findings, sink)
  const tokens = { system: 0, user: 0, injected: 0, assistant: 0, reasoning: 0, tool: 0 }
  for (const card of context) {
    tokens[GROUP_OF_KIND[card.kind] ?? (card.kind as TokenGroup)] += card.tokens
    const turn = turns[card.turn - 1]
    if (turn && card.kind !== 'request') turn.tokens += card.tokens
  }
  return {
    ...{ header, events, turns, tokens, ...facts, ...verdict },
    fileBytes: file.size,
    decodedBytes: pieces.reduce((sum, { length }) => sum + length, 0),
    cards: cards.length,
    attachments: [...attachments],
  }
}

export function indexLog(input: Blob, options: IndexOptions = {}): Promise<Outcome<LogIndex>> {
  return outcomeOf(async () => {
    const onProgress = (fraction: number) => options.onProgress?.({ phase: 'reading', fraction })
    const read = await readLog(input, (header) => new CardBuilder(header), { ...options, skims: true }, onProgress)
    const { sink, surface, pieces, file } = read
    const request = sink.cards[sink.facts.request ?? -1]
    const context = [...(request ? [request] : []), ...surface.flatMap((seq) => sink.cardsOf(seq))].filter(
      ({ tokens }) => tokens,
    )
    // A replacement may cite more than it hides.
    for (const card of context) card.state = 'live'
    return {
      version: INDEX_VERSION,
      summary: summarise(read, context),
      heads: packHeads(sink.cards),
      details: sink.details.finish(),
      context: Uint32Array.from(context, ({ index }) => index),
      pieces,
      unwrapped: file === input ? undefined : file,
    }
  })
}
