// The turns of a valid log that is in memory, as DSH hands it over. The events read here are the same in v0 to v4.
import { type Block, isBlank, type LoggedEvent, type Message } from '../api/messages.ts'
import { isCall, type Payloads, type StreamRecord } from '../format/events.ts'
import { promptsIn } from './prompt.ts'
import { isClaim, PromptQueue } from './queue.ts'
import { saysNothing, textOf } from './text.ts'

export interface LoggedTurn {
  turn: number
  /** The seqs of its `turn/start` and, unless it is running, its `turn/end`. */
  start: number
  end?: number
  /** What a person sent to start it. A turn of a goal, a schedule or a plugin has none. */
  prompt?: Message
  /** The message that it began with, whoever sent it. */
  opener?: Message
  /** DSH opened it for us to fill. */
  isCarrier?: boolean
  /** It holds more than its prompt: output of the model, or something the user said later. */
  hasContent: boolean
  /** The kind of its end reason. */
  reason?: string
  steps: number
  /** Its last reply has words for the user, and waits for no tool. */
  isAnswered: boolean
}

/** Starts the id of the message for which DSH opens a turn that we fill. The prompt of such a turn is a draft's. */
export const MARKER_PREFIX = 'message-forge-carrier-'

export const dataOf = <Kind extends keyof Payloads>(event: LoggedEvent | undefined, type: Kind) =>
  event?.type === type ? (event.data as Payloads[Kind]) : undefined

/** A reply that broke off is only in its stream. */
const hasWords = ({ chunk, texts }: StreamRecord) => Boolean(chunk?.text ?? texts?.length)
const isAnswer = (blocks: Block[]) => !blocks.some(isCall) && !isBlank(textOf(blocks))

export function turnsOf(events: readonly LoggedEvent[]): LoggedTurn[] {
  const turns: LoggedTurn[] = []
  // A turn that fails before its first step has its prompt only in the queue.
  const queue = new PromptQueue<Message>()
  let open: LoggedTurn | undefined
  let opener: Message | undefined

  for (const event of events) {
    if (event.type === 'assistant/chunk') {
      if (open && hasWords(event.data as StreamRecord)) open.hasContent = true
      continue
    }
    const started = dataOf(event, 'turn/start')
    if (started) {
      turns.push((open = { turn: started.turn, start: event.seq, hasContent: false, steps: 0, isAnswered: false }))
      opener = undefined
    }
    const splice = dataOf(event, 'agent/inbox/spliced')
    const [removed] = splice ? queue.splice(splice, splice.inserted) : []
    const claimed = splice?.target === 'next-turn' && isClaim(splice) ? removed : undefined
    if (!open) continue

    const said = event.surfaceOp === 'append' ? dataOf(event, 'user/message') : undefined
    const reply = dataOf(event, 'assistant/message')
    if (event.type === 'step/start') open.steps++
    if (claimed?.id.startsWith(MARKER_PREFIX)) open.isCarrier = true
    else if (claimed && !open.steps) opener ??= claimed
    if (said?.source.kind === 'user') {
      if (open.steps <= 1 && (!opener || opener.id === said.id)) opener = said
      else open.hasContent = true
    }
    open.opener = opener ?? open.opener ?? said
    if (reply && !saysNothing(reply.message.content)) open.hasContent = true
    if (dataOf(event, 'assistant/attempt')?.stream?.some(hasWords)) open.hasContent = true
    if (reply) open.isAnswered = isAnswer(reply.message.content)
    if (opener?.source.kind === 'user') open.prompt = opener
    if (event.type === 'turn/end') {
      open.end = event.seq
      open.reason = dataOf(event, 'turn/end')?.reason.kind
      open = undefined
    }
  }
  const prompts = promptsIn(events)
  for (const turn of turns) turn.prompt &&= prompts.get(turn.prompt.id) ?? turn.prompt
  return turns
}

/** It only carries an edit, and has nothing to show. */
export const isEmptyTurn = ({ steps, prompt, reason }: LoggedTurn) => !steps && !prompt && reason === 'completed'

/** The latest turn that is not empty, if it ended without a whole answer. */
export function continuableTurn(turns: LoggedTurn[]) {
  const last = turns.findLast((turn) => !isEmptyTurn(turn))
  // Without a step the model never saw the prompt, so there is nothing to go on from.
  if (last?.end === undefined || last.steps === 0) return undefined
  return last.reason === 'completed' && last.isAnswered ? undefined : last
}
