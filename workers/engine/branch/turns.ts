// The turns of a valid log that is in memory, as DSH hands it over. The events read here are the same in v0 to v4.
import type { Block, Message, Payloads, QueueName } from '../format/events.ts'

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
  /** It holds more than its prompt: output of the model, or something the user said later. */
  hasContent: boolean
}

export const dataOf = <Kind extends keyof Payloads>(event: LoggedEvent | undefined, type: Kind) =>
  event?.type === type ? (event.data as Payloads[Kind]) : undefined

const isBlank = (block: Block) => 'text' in block && block.text.trim() === ''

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
  let steps = 0

  for (const event of events) {
    if (event.type === 'assistant/chunk') {
      if (open && (event.data as Payloads['chunk']).chunk?.text) open.hasContent = true
      continue
    }
    const started = dataOf(event, 'turn/start')
    if (started) {
      turns.push((open = { turn: started.turn, start: event.seq, hasContent: false }))
      opener = undefined
      steps = 0
    }
    const splice = dataOf(event, 'agent/inbox/spliced')
    const claimed = splice && inbox.splice(splice)
    if (!open) continue

    const said = event.surfaceOp === 'append' ? dataOf(event, 'user/message') : undefined
    const reply = dataOf(event, 'assistant/message')
    if (event.type === 'step/start') steps++
    if (claimed && !steps) opener ??= claimed
    if (said?.source.kind === 'user') {
      if (steps <= 1 && (!opener || opener.id === said.id)) opener = said
      else open.hasContent = true
    }
    if (reply && !reply.message.content.every(isBlank)) open.hasContent = true
    if (opener?.source.kind === 'user') open.prompt = opener
    if (event.type === 'turn/end') {
      open.end = event.seq
      open = undefined
    }
  }
  return turns
}
