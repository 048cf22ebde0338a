// A turn that we wrote ourselves would collide with DSH's counter. So DSH opens one for a marker, and we fill it.
import { textBlock } from '../../../workers/engine/format/events.ts'
import { dialectOf } from '../../../workers/engine/format/versions.ts'
import type { LiveSession } from '../../adapter.ts'
import { busy } from '../../protocol/refusals.ts'
import type { Agent, Context } from './api.ts'

type Plan = Parameters<LiveSession['appendInCarrierTurn']>[0]

const MARKER_PREFIX = 'message-forge-carrier-'

function append({ session }: Agent, turn: number, plan: Plan) {
  const planned = plan({ turn, seq: session.seq })
  const numbered = planned.map((event, at) => ({ ...event, seq: session.seq + at, time: Date.now() }))
  // `append` checks less than loading does, and cannot be taken back.
  session.constructor.create(session.id, [...session.events, ...numbered])
  for (const { type, data, ...surface } of planned) session.append(type, data, surface)
}

/** A turn without a step does not go on to the queue. */
function startWaitingPrompt(agent: Agent) {
  const last = agent.inbox.nextTurn.at(-1)
  if (agent.status === 'idle' && last && agent.inbox.remove(last.id)) agent.followup(last)
}

export class Carriers {
  readonly #waiting = new Map<string, (turn: number) => void>()

  constructor(ctx: Context) {
    ctx.on(
      'agent/pre-step',
      ({ messages, turn }, next) => {
        // A marker that a crash left in the queue has no job, and must not reach the model either.
        const marker = messages.find(({ id }) => id.startsWith(MARKER_PREFIX))
        if (!marker) return next()
        this.#waiting.get(marker.id)?.(turn)
        return { kind: 'enter', messages: messages.filter((message) => message !== marker) }
      },
      { prepend: true },
    )
  }

  async run(agent: Agent, plan: Plan) {
    const id = MARKER_PREFIX + crypto.randomUUID()
    // Stays a refusal if the turn is stopped before its first step.
    let failure = busy() as Error | undefined
    this.#waiting.set(id, (turn) => {
      try {
        append(agent, turn, plan)
        failure = undefined
      } catch (error) {
        failure = error as Error
      }
    })
    try {
      const source = dialectOf(agent.session.header.version).pluginSource('message-forge')
      agent.followup({ id, role: 'user', content: [textBlock('Message Forge')], source })
      await agent.whenIdle()
    } finally {
      this.#waiting.delete(id)
      agent.inbox.remove(id)
    }
    startWaitingPrompt(agent)
    if (failure) throw failure
  }
}
