// One turn as a reader compares it with another.
import type { Block, LoggedEvent } from '../api/messages.ts'
import type { Transcript, TranscriptPart } from '../api/transcript.ts'
import type { Dialect } from '../format/dialect.ts'
import { clip, readableTextOf } from '../session/text.ts'
import { dataOf, type LoggedTurn } from '../session/turns.ts'
import { modelOf } from './cut.ts'

const SHOWN_CHARACTERS = { message: 200_000, tool: 4000 }

function replyPart(block: Block): TranscriptPart[] {
  if (block.type === 'tool-call')
    return [{ type: 'call', name: block.name, text: clip(block.arguments, SHOWN_CHARACTERS.tool) }]
  const text = clip(readableTextOf([block]), SHOWN_CHARACTERS.message)
  return text.trim() ? [{ type: block.type === 'reasoning' ? 'reasoning' : 'reply', text }] : []
}

function partsOf(event: LoggedEvent, dialect: Dialect): TranscriptPart[] {
  const { error } = (dataOf(event, 'turn/end')?.reason ?? {}) as { error?: { message?: string } }
  if (error?.message) return [{ type: 'error', text: clip(error.message, SHOWN_CHARACTERS.tool) }]
  if (event.surfaceOp !== 'append') return []
  const said = dataOf(event, 'user/message')
  if (said?.source.kind === 'user')
    return [{ type: 'prompt', text: clip(readableTextOf(said.content), SHOWN_CHARACTERS.message) }]
  const result = dataOf(event, 'tool/result')
  if (result)
    return [
      { type: 'result', text: clip(readableTextOf(dialect.outputOf(result.message).content), SHOWN_CHARACTERS.tool) },
    ]
  return dataOf(event, 'assistant/message')?.message.content.flatMap(replyPart) ?? []
}

export function transcriptOf(events: readonly LoggedEvent[], turn: LoggedTurn, dialect: Dialect): Transcript {
  const throughTurn = events.slice(0, (turn.end ?? Infinity) + 1)
  const own = throughTurn.slice(turn.start)
  return {
    parts: own.flatMap((event) => partsOf(event, dialect)),
    reason: turn.reason,
    model: modelOf(throughTurn)?.model,
    milliseconds: (own.at(-1)?.time ?? 0) - (own[0]?.time ?? 0),
    outputTokens: own.reduce((sum, event) => sum + (dataOf(event, 'assistant/message')?.usage?.outputTokens ?? 0), 0),
  }
}
