// The prompt queue. DSH logs each change to it as a splice, and finds what is waiting by replaying them all.
import type { Message } from '../api/messages.ts'
import type { Dialect } from '../format/dialect.ts'
import type { Payloads, QueueName } from '../format/events.ts'

export type Splice = Payloads['agent/inbox/spliced']

export const QUEUE_NAMES: QueueName[] = ['next-turn', 'next-step']

/** Whether the agent takes the removed messages to answer them. Any other splice cancels or rewrites them. */
export const isClaim = ({ outcome, inserted }: Splice) => !outcome && inserted.length === 0

/** Up to v2 a fork starts with an empty queue, whatever its parent had waiting. */
export const isReplayed = ({ inherited }: { inherited: boolean }, { inheritsQueue }: Dialect) =>
  !inherited || inheritsQueue === true

export const cancellation = (target: QueueName, removedCount: number): Splice => ({
  target,
  start: 0,
  removedCount,
  inserted: [],
  outcome: 'canceled',
})

/** An `Item` is whatever the caller wants to remember of a waiting message. */
export class PromptQueue<Item> {
  readonly waiting: Record<QueueName, Item[]> = { 'next-turn': [], 'next-step': [] }

  /** DSH refuses to go on with a session in which a splice reaches past the end of the queue. */
  fits({ target, start, removedCount = 0 }: Splice) {
    return start + removedCount <= this.waiting[target].length
  }

  /** `items` stand for the inserted messages. Returns the items that leave the queue. */
  splice({ target, start, removedCount = 0 }: Omit<Splice, 'inserted'>, items: Item[] = []) {
    const queue = this.waiting[target]
    const removed = queue.splice(start, removedCount)
    items.forEach((item, at) => queue.splice(start + at, 0, item))
    return removed
  }
}

/** The splices that empty the queue after these, so that a new session runs nothing that was waiting in its seed. */
export function cancellationsAfter(splices: Splice[]) {
  const queue = new PromptQueue<Message>()
  for (const splice of splices) queue.splice(splice, splice.inserted)
  const waiting = QUEUE_NAMES.filter((name) => queue.waiting[name].length > 0)
  return waiting.map((name) => cancellation(name, queue.waiting[name].length))
}
