import { Memory } from '../../edit-tool/memory.ts'
import { remember } from '../../remember.ts'
import { type Agent, type Context, type Execution, serviceFor, type Session, toolOf } from './api.ts'
import type { Call, SessionServices } from './call.ts'

/** Keeps each session's memory for as long as DSH keeps the session, in step with what it reads and writes. */
export class Sessions {
  readonly #ctx: Context
  readonly #memories = new WeakMap<Session, Memory>()
  readonly #services = new WeakMap<Agent, SessionServices>()

  constructor(ctx: Context) {
    this.#ctx = ctx
    ctx.on('fs/observed', ({ targetKey }, observation, actor) => {
      const versions = actor?.agent && this.#memoryOf(actor.agent).versions
      if (observation.kind === 'present') versions?.set(targetKey, observation.version)
      else versions?.delete(targetKey)
    })
  }

  callOf(agent: Agent, exec: Execution): Call {
    return { ...this.#servicesOf(agent), ctx: this.#ctx, agent, exec, memory: this.#memoryOf(agent) }
  }

  /** DSH searches all its services for each. It makes its `write` anew whenever one that `write` uses is replaced. */
  #servicesOf(agent: Agent): SessionServices {
    const write = toolOf(this.#ctx, agent, 'write')
    const known = this.#services.get(agent)
    if (write && known?.write === write) return known
    const fs = serviceFor(this.#ctx, agent, 'fs')
    if (!fs) throw new Error('The session has no file service.')
    const services = { fs, write, workingDirectory: serviceFor(this.#ctx, agent, 'workingDirectory') }
    this.#services.set(agent, services)
    return services
  }

  #memoryOf({ session }: Agent): Memory {
    return remember(this.#memories, session, () => new Memory())
  }
}
