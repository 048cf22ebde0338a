// The prompt queue as DSH finds it, before any mending. A lost insert and a lost removal can cancel out.
import type { Entry } from '../format/events.ts'
import { PromptQueue, type Splice } from '../session/queue.ts'

export class StoredQueue {
  private readonly queue = new PromptQueue<string>()
  private readonly pending = new Set<string>()
  private readonly delivered = new Set<string>()
  private isRefused = false

  /** DSH takes every splice, and is left with no prompt that was answered. */
  get isHarmless() {
    return !this.isRefused && [...this.pending].every((id) => !this.delivered.has(id))
  }

  see(segment: Entry[]) {
    for (const entry of this.isRefused ? [] : segment) {
      if (entry.kind === 'agent/inbox/spliced') this.splice(entry.data)
      else if (entry.kind === 'user/message') this.delivered.add(entry.data.id)
    }
    return segment
  }

  private splice(splice: Splice) {
    const ids = splice.inserted.map(({ id }) => id)
    if (!this.queue.fits(splice)) this.isRefused = true
    for (const id of this.queue.splice(splice, ids)) this.pending.delete(id)
    for (const id of ids) {
      if (this.pending.has(id)) this.isRefused = true
      this.pending.add(id)
    }
  }
}
