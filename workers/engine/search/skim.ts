// The quick way through a log that has no index: only the rows whose bytes may hold a word become cards.
// Wherever a row is not plainly sound, it gives up for the mender. Tests hold both ways to one result.
import type { Message } from '../api/messages.ts'
import type { SessionFacts } from '../api/session-search.ts'
import type { CardKind } from '../api/types.ts'
import { partsOf, previewOfBlocks } from '../cards/card-text.ts'
import { encodeText } from '../container/bytes.ts'
import { blocks } from '../format/content-shapes.ts'
import type { Dialect } from '../format/dialect.ts'
import { isCall } from '../format/events.ts'
import { PACKED_TYPES } from '../format/packed-rows.ts'
import type { Mending } from '../format/shape.ts'
import { dialectOf, isKnownVersion } from '../format/versions.ts'
import { isCount, isList, isName, isObject, type JsonObject, sameJson } from '../json.ts'
import { MARKER_PREFIX } from '../session/turns.ts'
import type { HitCard } from './hits.ts'
import { demand, type StoredEvent, type StoredRows } from './stored-rows.ts'

/** What JSON may escape or lay out in another way, and what stands for bytes that are no text. */
const UNSURE = /[\p{Cc}"/\\\ufffd\p{Surrogate}\u{10000}-\u{10ffff}]|[:,] */u
/** A step that went well has one of each. */
const STEP_TYPES = ['step/start', 'assistant/message', 'step/end']
const ANY_WIDE_CHARACTER = '[\\xc2-\\xef][\\x80-\\xbf]+'

function bytePatternOf(character: string) {
  const bytes = encodeText(character)
  if (bytes.length > 1 && /\p{Changes_When_Casemapped}/u.test(character)) return ANY_WIDE_CHARACTER
  return Array.from(bytes, (byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('')
}

/** For each term that has a part which is stored as it is, a pattern that a row's bytes match if they hold it. */
export const rowPatternsOf = (terms: string[]) =>
  terms
    .map((term) => term.split(UNSURE).reduce((a, b) => (b.length > a.length ? b : a)))
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((sure) => new RegExp(Array.from(sure, bytePatternOf).join(''), 'gi'))

function soundMessage(value: unknown) {
  const mending: Mending = { closed: false, fixes: [] }
  demand(isObject(value) && isName(value.id) && isObject(value.source) && isName(value.source.kind))
  demand(isList(value.content) && blocks(value.content, mending) && mending.fixes.length === 0)
  return value as unknown as Message
}

const mentionOf = (callId: unknown) => `"callId":${JSON.stringify(callId)}`

export class Skimmer {
  readonly #rows: StoredRows
  readonly #header: JsonObject & { id: string }
  readonly #dialect: Dialect
  #emptyTurns?: number[]

  constructor(rows: StoredRows) {
    const header = rows.parse(0)
    demand(rows.typeOf(0) === 'session' && isName(header.id) && isCount(header.version))
    demand(isKnownVersion(header.version))
    this.#rows = rows
    this.#header = { ...header, id: header.id }
    this.#dialect = dialectOf(header.version)
  }

  facts(): SessionFacts {
    const { id, cwd, parentSession, origin } = this.#header
    const titled = this.#rows.find('session/title', 'before', this.#rows.length)
    const title = titled && this.#rows.event(titled).data.title
    return {
      sessionId: id,
      title: isName(title) ? title : this.#firstPrompt(),
      cwd: isName(cwd) ? cwd : undefined,
      parentSession: isName(parentSession) ? parentSession : undefined,
      isSubagent: origin === 'subagent',
      lastTime: this.#rows.lastTime(),
      turns: this.#turnAt(this.#rows.length),
    }
  }

  /** False only if no card of the conversation can match all the patterns. */
  mayHold(patterns: RegExp[]) {
    const rows = this.#rows
    demand(!rows.hasEscapedText())
    // A reply that was cut off may be left only in its chunks, which split its words.
    const counts = this.#dialect.hasChunkEvents ? STEP_TYPES.map((type) => rows.all(type).length) : []
    demand(counts.every((count) => count === counts[0]))
    return patterns.every((pattern) => rows.text.search(pattern) >= 0)
  }

  /** The conversation's cards that have a row which matches, and a few of their neighbours. */
  *cardsWith(pattern: RegExp): Generator<HitCard> {
    const rows = this.#rows
    const results = new Set<number | undefined>()
    for (let row = 0; ;) {
      pattern.lastIndex = rows.endOf(row)
      const match = pattern.exec(rows.text)
      if (!match) return
      row = rows.rowAround(match.index)
      const type = rows.typeOf(row)
      if (type !== 'tool/call' && type !== 'tool/result') {
        yield* this.#cardsOf(type, row)
        continue
      }
      const result =
        type === 'tool/call' ? rows.find('tool/result', 'after', row, mentionOf(rows.event(row).data.callId)) : row
      demand(result)
      if (!results.has(result)) yield this.#toolCard(result)
      results.add(result)
    }
  }

  #cardsOf(type: string, row: number): HitCard[] {
    switch (type) {
      case 'user/message':
        return [this.#userCard(row)]
      case 'assistant/message':
        return this.#replyCards(row)
      case 'agent/inbox/spliced':
        this.#demandSent(row)
        return []
      case 'turn/end': {
        const event = this.#rows.event(row)
        const isError = isObject(event.data.reason) && event.data.reason.kind === 'error'
        return isError ? [this.#card(row, 'turn-end', 'error', undefined, event)] : []
      }
      default:
        demand(Object.hasOwn(this.#dialect.payloads, type) || PACKED_TYPES.has(type) || this.#dialect.isNewest)
        demand(!this.#rows.isGlued(row))
        return []
    }
  }

  #userCard(row: number) {
    const event = this.#rows.event(row)
    const { id, source } = soundMessage(event.data)
    if (source.kind === 'user') return this.#card(row, 'user', '', id, event)
    const label = typeof source.plugin === 'string' ? source.plugin : source.kind
    return this.#card(row, this.#dialect.isCheckpoint(source) ? 'compaction' : 'injected', label, id, event)
  }

  #replyCards(row: number) {
    const event = this.#rows.event(row)
    const { id, source, content } = soundMessage(event.data.message)
    // A call that never started has its arguments only here.
    for (const call of content.filter(isCall)) demand(this.#rows.find('tool/call', 'after', row, mentionOf(call.id)))
    const cards = (['reasoning', 'assistant'] as const).map((kind) =>
      this.#card(row, kind, isName(source.model) ? source.model : '', id, event),
    )
    return cards.filter(({ parts }) => parts.length)
  }

  #toolCard(row: number) {
    const result = this.#rows.event(row)
    const { id, source } = soundMessage(result.data.message)
    const call = this.#rows.event(this.#rows.find('tool/call', 'before', row, mentionOf(source.callId)))
    demand(isName(call.data.name) && typeof call.data.arguments === 'string')
    return this.#card(row, 'tool', call.data.name, id, result, call)
  }

  /** What became of a prompt that was never sent takes a replay of the queue. */
  #demandSent(row: number) {
    const { inserted } = this.#rows.event(row).data
    demand(isList(inserted))
    for (const { id, content } of inserted.map(soundMessage)) {
      const sent = this.#rows.event(this.#rows.find('user/message', 'after', row, JSON.stringify(id)))
      demand(sameJson(sent.data.content, content))
    }
  }

  #card(
    row: number,
    kind: CardKind,
    label: string,
    messageId: string | undefined,
    event: StoredEvent,
    call?: JsonObject,
  ): HitCard {
    // A new version of a message belongs to the turn of the one that it hides.
    demand(!isObject(event.surfaceOp) || kind === 'compaction')
    const parts = [...(call ? partsOf(kind, call) : []), ...partsOf(kind, event)]
    return { kind, label, turn: this.#turnAt(row), seq: event.seq, time: event.time, messageId, parts }
  }

  #turnAt(row: number) {
    const start = this.#rows.find('turn/start', 'before', row)
    const turn = start ? this.#rows.event(start).data.turn : 0
    demand(isCount(turn))
    this.#emptyTurns ??= this.#findEmptyTurns()
    return turn - this.#emptyTurns.filter((empty) => empty < row).length
  }

  /** The first rows of the turns that only carried an edit, which are not counted. */
  #findEmptyTurns() {
    const rows = this.#rows
    const starts = rows.all('turn/start')
    return starts.filter((start, at) => {
      if ((rows.find('step/start', 'after', start) ?? Infinity) < (starts[at + 1] ?? rows.length)) return false
      const end = rows.find('turn/end', 'after', start)
      if (!end || end > (starts[at + 1] ?? end)) return false
      const { reason } = rows.event(end).data
      if (!isObject(reason) || reason.kind !== 'completed') return false
      // Without our marker, only a replay of the queue tells whether the turn had a prompt.
      demand((rows.find('agent/inbox/spliced', 'before', start, MARKER_PREFIX) ?? 0) > (starts[at - 1] ?? 0))
      return true
    })
  }

  #firstPrompt() {
    for (let row: number | undefined = 0; (row = this.#rows.find('user/message', 'after', row));) {
      const { source, content } = soundMessage(this.#rows.event(row).data)
      if (source.kind === 'user') return previewOfBlocks(content)
    }
    return ''
  }
}
