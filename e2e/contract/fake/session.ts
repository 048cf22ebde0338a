// A session and its queue, as DSH 0.1.5-rc.2 and 0.1.7-rc.2 declare them. The judge checks what they store.
import { randomUUID } from 'node:crypto'
import { isSurface, messageOf, surfaceOf } from '../../judge/messages.ts'

export class Session {
  #log
  onEvent?: (event) => void

  static create(id: string, seed = [], header?, _inherited?, projections = []) {
    for (const [seq, event] of seed.entries()) {
      if (event.seq !== seq) throw new Error('seed must be contiguous from 0')
      if (isSurface(event) !== 'surfaceOp' in event) throw new Error(`${event.type} has the wrong surfaceOp`)
      if (event.type === 'image/offload' && !projections.length) throw new Error('requires a message projection')
    }
    return new Session({ ...header, id }, seed)
  }

  constructor(header, events) {
    this.id = header.id
    this.header = header
    this.#log = structuredClone(events)
  }

  get seq() {
    return this.#log.length
  }
  get surface() {
    return { nodes: surfaceOf(this.#log).map(({ seq }) => seq) }
  }
  snapshotEvents() {
    return Object.freeze([...this.#log])
  }
  deriveMessages() {
    return surfaceOf(this.#log).map(messageOf)
  }

  append(type: string, data, surface = {}) {
    const event = JSON.parse(JSON.stringify({ type, seq: this.seq, time: Date.now(), data, ...surface }))
    this.#log.push(event)
    this.onEvent?.(event)
    return event
  }
}

/** The queue is a fold over the whole log, so a fork inherits what its seed left in it. */
export class Inbox {
  #session: Session

  constructor(session: Session) {
    this.#session = session
  }

  #queue(name: string) {
    const queue = []
    for (const { type, data } of this.#session.snapshotEvents())
      if (type === 'agent/inbox/spliced' && data.target === name)
        queue.splice(data.start, data.removedCount ?? 0, ...data.inserted)
    return queue
  }
  get nextTurn() {
    return this.#queue('next-turn')
  }
  get nextStep() {
    return this.#queue('next-step')
  }

  append(target: string, message) {
    this.#session.append('agent/inbox/spliced', { target, start: this.#queue(target).length, inserted: [message] })
  }
  take(target: string, start = 0, count = Infinity, outcome?: string) {
    const taken = this.#queue(target).slice(start, start + count)
    if (taken.length)
      this.#session.append('agent/inbox/spliced', { target, start, removedCount: taken.length, inserted: [], outcome })
    return taken
  }
  remove(id: string) {
    return ['next-turn', 'next-step'].some((target) => {
      const at = this.#queue(target).findIndex((message) => message.id === id)
      return at >= 0 && this.take(target, at, 1, 'canceled')
    })
  }
}

export const message = (role: string, source, content) => ({ id: randomUUID(), role, source, content })
