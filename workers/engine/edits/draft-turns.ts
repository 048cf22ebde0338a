// A draft as the events of a turn, for a rewrite and for a live session alike.
import type { DraftTurn } from '../api/edits.ts'
import { type Block, isBlank } from '../api/messages.ts'
import { randomId } from '../api/random-id.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, type Kind, makeEntry, messageOf, type Route } from '../format/events.ts'
import { FORGE } from '../mend/context.ts'
import type { Transform } from '../rewrite/rewriter.ts'

export interface DraftEvent {
  type: Kind
  data: object
  /** For a tool result, the place of its `tool/call` in the same list. */
  callAt?: number
}

export interface DraftPlace {
  turn: number
  route?: Route
  /** No message comes before this turn. */
  isFirst: boolean
}

const blocksOf = (text: string, type: 'text' | 'reasoning' = 'text'): Block[] =>
  isBlank(text) ? [] : [{ type, text: text.toWellFormed() }]

/** All that lies between the turn's start and its end. */
export function draftEvents(draft: DraftTurn, { turn, route, isFirst }: DraftPlace, dialect: Dialect) {
  const events: DraftEvent[] = []
  const at = { turn, step: 1 }
  const add = (type: Kind, fields: object = {}, callAt?: number) =>
    events.push({ type, data: { ...at, ...fields }, callAt }) - 1
  const message = (role: string, source: object, content: Block[]) => ({ id: randomId(), role, source, content })
  const { provider = FORGE, model = 'draft' } = route ?? {}
  const reply = (content: Block[]) =>
    add('assistant/message', {
      message: message('assistant', { kind: 'model', provider, model }, content),
      ...(!dialect.hasChunkEvents && { stream: [] }),
    })

  add('step/start')
  // The system message must come first. DSH fills in an empty one with its next request.
  if (isFirst && dialect.hasSystemMessages)
    add('system/message', { message: message('system', dialect.systemSource, []) })
  if (!isBlank(draft.prompt))
    events.push({ type: 'user/message', data: message('user', { kind: 'user' }, blocksOf(draft.prompt)) })
  const reasoning = blocksOf(draft.reasoning, 'reasoning')
  const calls = draft.calls.map((call) => ({ ...call, id: `call_${randomId()}`, args: call.arguments.toWellFormed() }))
  if (!calls.length) reply([...reasoning, ...blocksOf(draft.reply)])
  else {
    reply([
      // A provider in thinking mode rejects calls that come without reasoning.
      ...(reasoning.length
        ? reasoning
        : blocksOf(`I will call ${calls.map(({ name }) => name).join(', ')}.`, 'reasoning')),
      ...calls.map(({ id, name, args }): Block => ({ type: 'tool-call', id, name, arguments: args })),
    ])
    for (const { id, name, args, result, isError } of calls) {
      const callAt = add('tool/call', { callId: id, name, arguments: args })
      const output = { toolCallId: id, content: blocksOf(result), isError }
      add('tool/result', { message: dialect.toolMessage(randomId(), output) }, callAt)
    }
    if (!isBlank(draft.reply)) {
      add('step/end')
      at.step++
      add('step/start')
      reply(blocksOf(draft.reply))
    }
  }
  add('step/end')
  return events
}

const NO_ROW = { value: {}, line: 0, byte: 0, offset: 0, length: 0, unverified: false }

export function appendDrafts(drafts: DraftTurn[], dialect: Dialect): Transform {
  const place: DraftPlace = { turn: 0, isFirst: true }
  let time = Date.now()

  function entriesOf(draft: DraftTurn) {
    const turn = ++place.turn
    const near = { time, row: NO_ROW, inherited: false } as Entry
    const steps: Entry[] = []
    for (const { type, data, callAt } of draftEvents(draft, place, dialect)) {
      const entry = makeEntry(type, data as never, near) as Entry
      if (callAt !== undefined) entry.sources = steps.slice(callAt, callAt + 1)
      if (type === 'assistant/message' && dialect.hasChunkEvents) entry.sources = []
      steps.push(entry)
    }
    place.isFirst = false
    const end = makeEntry('turn/end', { turn, reason: { kind: 'completed' } }, near)
    return [makeEntry('turn/start', { turn }, near), ...steps, end]
  }

  return {
    segment(entries) {
      for (const entry of entries) {
        if (entry.kind === 'turn/start') place.turn = entry.data.turn
        if (entry.kind === 'request/header') place.route = entry.data.header.config
        if (messageOf(entry)) place.isFirst = false
      }
      time = Math.max(time, entries.at(-1)?.time ?? 0)
      return entries
    },
    finish: () => drafts.flatMap(entriesOf),
  }
}
