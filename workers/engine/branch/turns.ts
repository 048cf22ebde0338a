// The turns of a valid log that is in memory, as DSH hands it over. The events read here are the same in v0 to v4.
import { editedVersions } from '../api/edit-mark.ts'
import { type Block, isCall, type Message, type Payloads, type QueueName, type StreamRecord } from '../format/events.ts'

export interface LoggedEvent {
  type: string
  seq: number
  time: number
  data: unknown
  surfaceOp?: unknown
  sourceEventSeqs?: unknown
}

export interface LoggedTurn {
  turn: number
  /** The seqs of its `turn/start` and, unless it is running, its `turn/end`. */
  start: number
  end?: number
  /** What a person sent to start it. A turn of a goal, a schedule or a plugin has none. */
  prompt?: Message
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

const isBlank = (block: Block) => 'text' in block && block.text.trim() === ''
/** A reply that broke off is only in its stream. */
const hasWords = ({ chunk, texts }: StreamRecord) => Boolean(chunk?.text ?? texts?.length)
const isAnswer = (blocks: Block[]) =>
  !blocks.some(isCall) && blocks.some((block) => block.type === 'text' && !isBlank(block))

/** Replays the queue, because a turn that fails before its first step has its prompt only there. */
class Inbox {
  queues: Record<QueueName, Message[]> = { 'next-turn': [], 'next-step': [] }

  /** Returns the message that a turn takes by this splice, if any. */
  splice({ target, start, removedCount = 0, inserted, outcome }: Payloads['agent/inbox/spliced']) {
    const queue = this.queues[target]
    // DSH adds at the end, so anything beyond was dropped where a fork began.
    if (!removedCount && inserted.length) queue.length = Math.min(queue.length, start)
    const [removed] = queue.splice(start, removedCount, ...inserted)
    return target === 'next-turn' && !outcome && !inserted.length ? removed : undefined
  }
}

export function turnsOf(events: readonly LoggedEvent[]): LoggedTurn[] {
  const turns: LoggedTurn[] = []
  const inbox = new Inbox()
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
    const claimed = splice && inbox.splice(splice)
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
    if (reply && !reply.message.content.every(isBlank)) open.hasContent = true
    if (dataOf(event, 'assistant/attempt')?.stream?.some(hasWords)) open.hasContent = true
    if (reply) open.isAnswered = isAnswer(reply.message.content)
    if (opener?.source.kind === 'user') open.prompt = opener
    if (event.type === 'turn/end') {
      open.end = event.seq
      open.reason = dataOf(event, 'turn/end')?.reason.kind
      open = undefined
    }
  }
  // A prompt that was edited in place is sent again as the model last saw it.
  const edited = editedVersions(events)
  for (const turn of turns) turn.prompt &&= dataOf(edited.get(turn.prompt.id), 'user/message') ?? turn.prompt
  return turns
}

/** The latest turn, if it ended without a whole answer. Turns that only carry an edit do not count. */
export function continuableTurn(turns: LoggedTurn[]) {
  const last = turns.findLast(
    ({ steps, prompt, reason }) => steps > 0 || prompt !== undefined || reason !== 'completed',
  )
  // Without a step the model never saw the prompt, so there is nothing to go on from.
  if (last?.end === undefined || last.steps === 0) return undefined
  return last.reason === 'completed' && last.isAnswered ? undefined : last
}
