import { Memory } from '../../edit-tool/memory.ts'
import { type Agent, type Context, type Execution, serviceFor, type Session } from './api.ts'
import type { Call } from './call.ts'

/** Keeps each session's memory for as long as DSH keeps the session, in step with what it reads and writes. */
export class Sessions {
  readonly #ctx: Context
  readonly #memories = new WeakMap<Session, Memory>()

  constructor(ctx: Context) {
    this.#ctx = ctx
    ctx.on('fs/observed', ({ targetKey }, observation, actor) => {
      const versions = actor?.agent && this.#memoryOf(actor.agent).versions
      if (observation.kind === 'present') versions?.set(targetKey, observation.version)
      else versions?.delete(targetKey)
    })
  }

  callOf(agent: Agent, exec: Execution): Call {
    const fs = serviceFor(this.#ctx, agent, 'fs')
    if (!fs) throw new Error('The session has no file service.')
    return { ctx: this.#ctx, agent, exec, fs, memory: this.#memoryOf(agent) }
  }

  #memoryOf({ session }: Agent): Memory {
    const memory = this.#memories.get(session) ?? new Memory()
    this.#memories.set(session, memory)
    return memory
  }
}
