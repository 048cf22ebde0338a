// The diagnosis of a log, with all that is needed to show and search it without reading it whole again.
import type { CardKind, Finding, LogSummary, Outcome, Progress, TokenGroup } from '../api/types.ts'
import type { Bytes } from '../container/bytes.ts'
import type { Piece } from '../container/scan.ts'
import { eventTypesStamp } from '../format/versions.ts'
import { readLog, type ReadLog, type ReadOptions } from '../pass/read-log.ts'
import { outcomeOf } from '../refused.ts'
import { firstIndexWhere } from '../sorted.ts'
import { verdictOf } from '../verdict/verdict.ts'
import { CardBuilder } from './card-builder.ts'
import { type CardHead, headAt, type PackedHeads } from './card-heads.ts'

/** Raise it whenever the same file would give another index, so that cached ones are made again. */
const INDEX_VERSION = 10

/** An index holds only for the engine and the DSH with which it was made. */
export const indexStamp = () => `${INDEX_VERSION} ${eventTypesStamp()}`

export interface LogIndex {
  stamp: string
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
/** For a kind of card that reaches the model. */
export const groupOf = (kind: CardKind) => GROUP_OF_KIND[kind] ?? (kind as TokenGroup)
export const noTokens = () => ({ system: 0, user: 0, injected: 0, assistant: 0, reasoning: 0, tool: 0 })

function linkToCards(findings: Finding[], { heads, lines, turns }: CardBuilder) {
  const byLine = findings.length ? lines.map((line, index) => ({ line, index })).sort((a, b) => a.line - b.line) : []
  for (const finding of findings) {
    const { line } = finding
    if (!line) continue
    const nearest = byLine[firstIndexWhere(byLine, (other) => other.line >= line)]?.line ?? Infinity
    // What the repair makes shares a line with its neighbour. The last of them is the message, if there is one.
    const card = byLine[firstIndexWhere(byLine, (other) => other.line > nearest) - 1]
    finding.card = card?.index
    const turn = card && turns[headAt(heads, card.index).turn - 1]
    if (turn && finding.impact !== 'none') turn.damaged = true
  }
}

async function summarise(read: ReadLog<CardBuilder>, context: CardHead[]): Promise<LogSummary> {
  const { header, events, file, pieces, sink } = read
  const { heads, turns, attachments } = sink
  const { request, ...facts } = sink.facts
  const verdict = await verdictOf(read)
  linkToCards(verdict.findings, sink)
  const tokens = noTokens()
  for (const card of context) {
    tokens[groupOf(card.kind)] += card.tokens
    const turn = turns[card.turn - 1]
    if (turn && card.kind !== 'request') turn.tokens += card.tokens
  }
  return {
    ...{ header, events, turns, tokens, ...facts, ...verdict },
    fileBytes: file.size,
    decodedBytes: pieces.reduce((sum, { length }) => sum + length, 0),
    cards: heads.length,
    attachments: [...attachments],
  }
}

export function indexLog(input: Blob, options: IndexOptions = {}): Promise<Outcome<LogIndex>> {
  return outcomeOf(async () => {
    const onProgress = (fraction: number) => options.onProgress?.({ phase: 'reading', fraction })
    const read = await readLog(input, (header) => new CardBuilder(header), { ...options, skims: true }, onProgress)
    const { sink, surface, pieces, file } = read
    const { heads, facts } = sink
    const sent = facts.request === undefined ? [] : [headAt(heads, facts.request)]
    for (const seq of surface) sent.push(...heads.ofSeq(seq))
    const context = sent.filter(({ tokens }) => tokens)
    return {
      stamp: indexStamp(),
      summary: await summarise(read, context),
      heads: heads.packed(),
      details: sink.details.finish(),
      context: new Uint32Array(context.map(({ index }) => index)),
      pieces,
      unwrapped: file === input ? undefined : file,
    }
  })
}
