// Replays the prompt queue as DSH does on resume. It keeps the splices in balance, and restores a prompt of which
// only the queue entry is left.
import type { Message } from '../api/messages.ts'
import {
  type Entry,
  type EntryOf,
  isPrompt,
  makeEntry,
  messageOf,
  type QueueName,
  type Range,
} from '../format/events.ts'
import { sameJson } from '../json.ts'
import { RestartPass } from '../pass-hints.ts'
import { cancellation, isClaim, PromptQueue, QUEUE_NAMES } from '../session/queue.ts'
import type { Context } from './context.ts'
import { UNKNOWN_AUTHOR } from './messages.ts'

interface Queued {
  message: Message
  /** A gap since it was queued, in which it may have been claimed or delivered. */
  gap?: Range
  /** A replacement has since hidden that gap from the model. */
  isHidden?: boolean
}

const lacksAuthor = ({ source }: Message, { dialect }: Context) =>
  sameJson(source, dialect.pluginSource(UNKNOWN_AUTHOR))

/** A queue entry and its delivered copy fill in each other's id and author. */
function completeCopies(copy: Message, delivered: EntryOf<'user/message'>, context: Context) {
  const { data } = delivered
  if (!copy.id && data.id) copy.id = data.id
  else if (!data.id) data.id = copy.id ||= context.makeId('message', delivered)
  if (lacksAuthor(data, context)) data.source = structuredClone(copy.source)
}

const isCopy = (a: Message, b: Message) => (a.id && b.id ? a.id === b.id : sameJson(a.content, b.content))

export class Queue {
  private readonly context: Context
  private readonly queue = new PromptQueue<Queued>()
  /** Taken from a queue for the coming step, and not seen as a message yet. */
  private claimed: Queued[] = []
  private readonly delivered = new Set<string>()
  /** The ids in the queues. */
  private readonly pending = new Set<string>()
  /** Queue entries whose id is made up, and so not that of the delivered copy. */
  private readonly unnamed = new Set<Message>()
  /** Queued since the last gap. */
  private readonly sinceGap = new Set<Queued>()
  private latestGap?: Range
  /** A turn has begun, and has no prompt so far. */
  private awaitsPrompt = false
  private isInherited = false
  /** The ids that were still queued at a fork. */
  private readonly leftBehind = new Set<string | undefined>()

  constructor(context: Context) {
    this.context = context
  }

  replay(segment: Entry[]): Entry[] {
    const { inheritsQueue } = this.context.dialect
    const out: Entry[] = []
    const delivered = segment.filter((entry) => entry.kind === 'user/message')
    const incomplete = delivered.filter(({ data }) => !data.id || lacksAuthor(data, this.context))
    for (const entry of segment) {
      this.noteGaps(entry)
      if (!inheritsQueue) this.restartAtFork(entry, out)
      if (entry.kind === 'agent/inbox/spliced') {
        for (const copy of entry.data.inserted) {
          const twin = (copy.id ? incomplete : delivered).find(({ data }) => isCopy(copy, data))
          if (twin) completeCopies(copy, twin, this.context)
          if (!copy.id) this.unnamed.add(Object.assign(copy, { id: this.context.makeId('message', entry) }))
        }
        if (!this.splice(entry, out)) continue
      } else if (entry.kind === 'user/message') {
        this.deliver(entry, out)
      } else if (entry.kind === 'turn/start') {
        this.awaitsPrompt = true
        this.claimed = this.claimed.filter(({ gap }) => gap)
      } else if (entry.kind === 'step/end' || entry.kind === 'chunk' || entry.kind.startsWith('assistant/')) {
        this.restore(out)
      }
      out.push(entry)
    }
    return out
  }

  /** The DSH that made the fork begins an empty queue there. A later one replays the inherited splices too. */
  private restartAtFork(entry: Entry, out: Entry[]) {
    const isFork = (this.isInherited && !entry.inherited) || (entry.kind === 'session/end-seed' && entry.data.inherited)
    this.isInherited = entry.inherited
    if (isFork) for (const target of QUEUE_NAMES) this.leaveBehind(target, entry, out)
    const messages = entry.kind === 'agent/inbox/spliced' ? entry.data.inserted : [messageOf(entry)]
    if (messages.some((message) => this.leftBehind.has(message?.id))) throw new RestartPass({ cancelsAtFork: true })
  }

  private leaveBehind(target: QueueName, first: Entry, out: Entry[]) {
    const left = this.take(target, 0, Infinity)
    if (left.length === 0 || !this.context.passHints.cancelsAtFork) {
      for (const { message } of left) this.leftBehind.add(message.id)
      return
    }
    this.context.report('queue', first)
    out.push({ ...makeEntry('agent/inbox/spliced', cancellation(target, left.length), first), inherited: true })
  }

  private noteGaps({ gap, op }: Entry) {
    // Closers that stand in for a gap repeat it, after entries that came later than the gap.
    if (gap && gap !== this.latestGap && gap.end >= gap.start) {
      this.latestGap = gap
      for (const queued of this.sinceGap) queued.gap = gap
      this.sinceGap.clear()
    }
    if (typeof op !== 'object') return
    for (const queued of [...this.claimed, ...QUEUE_NAMES.flatMap((name) => this.queue.waiting[name])]) {
      if (queued.gap) queued.isHidden ||= op.start <= queued.gap.end && queued.gap.start <= op.end
    }
  }

  private take(target: QueueName, start: number, count: number) {
    const taken = this.queue.splice({ target, start, removedCount: count })
    for (const { message } of taken) this.pending.delete(message.id)
    return taken
  }

  /** Keeps a splice within the queue. False if nothing of it is left. */
  private splice(entry: EntryOf<'agent/inbox/spliced'>, out: Entry[]) {
    const { data } = entry
    const queue = this.queue.waiting[data.target]
    // DSH adds at the end. If its queue was shorter than ours, the oldest entries were taken during a gap.
    while (!data.removedCount && queue.length > data.start && queue[0]?.gap) this.claim(data.target, 0, entry, out)

    const removedCount = Math.min(data.removedCount ?? 0, queue.length)
    const start = Math.min(data.start, queue.length - removedCount)
    const removed = this.take(data.target, start, removedCount)
    const pending = this.pending
    const inserted = data.inserted.filter(({ id }) => !this.delivered.has(id) && !pending.has(id) && pending.add(id))
    const added = inserted.map((message) => ({ message }))
    this.queue.splice({ target: data.target, start }, added)
    for (const queued of added) this.sinceGap.add(queued)
    if (isClaim({ ...data, inserted })) {
      for (const queued of removed) this.claimed.push(queued)
      if (removed.length) this.awaitsPrompt = false
    }

    if (start === data.start && removedCount === (data.removedCount ?? 0) && inserted.length === data.inserted.length)
      return true
    this.context.fixed('queue', entry, {}, data)
    Object.assign(data, { start, inserted }, data.removedCount !== undefined && { removedCount })
    return removedCount + inserted.length > 0
  }

  private claim(target: QueueName, start: number, near: Entry, out: Entry[]) {
    this.context.report('queue', near)
    this.claimed.push(...this.take(target, start, 1))
    out.push(makeEntry('agent/inbox/spliced', { target, start, removedCount: 1, inserted: [] }, near))
  }

  private deliver(entry: EntryOf<'user/message'>, out: Entry[]) {
    const { id, content } = entry.data
    const isIt = ({ message }: Queued) =>
      this.unnamed.has(message) && message.id !== id ? sameJson(message.content, content) : isCopy(message, entry.data)
    const mayBeQueued = !id || this.pending.has(id) || (this.unnamed.size > 0 && !this.claimed.some(isIt))
    for (const name of mayBeQueued ? QUEUE_NAMES : []) {
      const at = this.queue.waiting[name].findIndex(isIt)
      if (at >= 0) this.claim(name, at, entry, out)
    }
    const at = this.claimed.findIndex(isIt)
    const [claimed] = at < 0 ? [] : this.claimed.splice(at, 1)
    if (claimed) {
      completeCopies(claimed.message, entry, this.context)
      this.sinceGap.delete(claimed)
      this.unnamed.delete(claimed.message)
    }
    if (isPrompt(entry)) this.awaitsPrompt = false
    if (entry.data.id) this.delivered.add(entry.data.id)
  }

  /** The model is answering by now, so whatever a gap swallowed on the way from the queue was a prompt of this step. */
  private restore(out: Entry[]) {
    if (!this.awaitsPrompt && this.claimed.length === 0) return
    const near = out.findLast(({ kind }) => kind === 'step/start')
    if (!near) return
    const restored: Entry[] = []
    if (this.awaitsPrompt && this.queue.waiting['next-turn'][0]?.gap) this.claim('next-turn', 0, near, restored)
    for (const { message, gap, isHidden } of this.claimed.splice(0)) {
      if (!gap || isHidden || message.source.kind !== 'user') continue
      const prompt = makeEntry('user/message', structuredClone(message), near)
      this.context.report('prompt-restored', prompt)
      this.delivered.add(message.id)
      restored.push(Object.assign(prompt, { gap }))
    }
    this.awaitsPrompt = false
    const mustFollow = ({ kind }: Entry) => ['step/start', 'system/message', 'agent/inbox/spliced'].includes(kind)
    out.splice(out.findLastIndex(mustFollow) + 1, 0, ...restored)
  }
}
