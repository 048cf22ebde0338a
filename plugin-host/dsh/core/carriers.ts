// A turn that we wrote ourselves would collide with DSH's counter. So DSH opens one for a marker, and we fill it.
import { withClaims } from '../../../workers/engine/branch/prices.ts'
import { type Message, textBlock } from '../../../workers/engine/format/events.ts'
import { MARKER_PREFIX } from '../../../workers/engine/branch/turns.ts'
import { dialectOf } from '../../../workers/engine/format/versions.ts'
import type { LiveSession } from '../../adapter.ts'
import { busy } from '../../protocol/refusals.ts'
import { type Agent, type Context, eventsOf, type PreStep } from './api.ts'

type Plan = Parameters<LiveSession['appendInCarrierTurn']>[0]

/** A note waits for the next prompt, however long that takes, and starts no turn. */
export const isNote = ({ source }: Message) => source.kind !== 'user'

function append(ctx: Context, { session }: Agent, turn: number, plan: Plan) {
  const dialect = dialectOf(session.header.version)
  const planned = withClaims(plan({ turn, seq: session.seq }), eventsOf(session), session.surface.nodes, dialect)
  const numbered = planned.map((event, at) => ({ ...event, seq: session.seq + at, time: Date.now() }))
  const events = [...eventsOf(session), ...numbered]
  // `append` checks less than loading does, and cannot be taken back. A fork of all of it takes any fork markers.
  const asFork = 'isSeeded' in session.header ? { ...session.header, isSeeded: true } : undefined
  session.constructor.create(session.id, events, asFork, events.length, ctx.sessions.messageProjections)
  for (const { type, data, ...surface } of planned) session.append(type, data, surface)
}

/** A turn without a step does not go on to the queue. */
function startWaitingPrompt(agent: Agent) {
  const last = agent.inbox.nextTurn.at(-1)
  if (agent.status === 'idle' && last && agent.inbox.remove(last.id)) agent.followup(last)
}

/** Keeps markers from the model. `fill` runs if a marker has the turn to itself. */
function intercept(ctx: Context, isMarker: (id: string) => boolean, fill?: (turn: number) => void) {
  function listener({ messages, turn }: PreStep, next: () => Promise<unknown>) {
    const others = messages.filter(({ id }) => !isMarker(id))
    if (others.length === messages.length) return next()
    // With another message DSH opens a step of its own, whose number would collide with ours.
    if (!others.length) fill?.(turn)
    return { kind: 'enter', messages: others }
  }
  return ctx.on('agent/pre-step', listener, { prepend: true })
}

export class Carriers {
  readonly #ctx: Context

  constructor(ctx: Context) {
    this.#ctx = ctx
    // A marker that a crash left in the queue has no job, and must not reach the model either.
    intercept(ctx, (id) => id.startsWith(MARKER_PREFIX))
  }

  async run(agent: Agent, plan: Plan) {
    const id = MARKER_PREFIX + crypto.randomUUID()
    // Stays a refusal if the turn is stopped before its first step.
    let failure = busy() as Error | undefined
    // Added now, it comes ahead of every other listener, so that none can add a message to its answer.
    const stop = intercept(
      this.#ctx,
      (other) => other === id,
      (turn) => {
        try {
          append(this.#ctx, agent, turn, plan)
          failure = undefined
        } catch (error) {
          failure = error as Error
        }
      },
    )
    // Notes for the model's next request, such as a change of mode, would be taken up with the marker.
    const notes = agent.inbox.nextStep.filter(isNote)
    try {
      for (const note of notes) agent.inbox.remove(note.id)
      const source = dialectOf(agent.session.header.version).pluginSource('message-forge')
      agent.followup({ id, role: 'user', content: [textBlock('Message Forge')], source })
      await agent.whenIdle()
    } finally {
      stop()
      agent.inbox.remove(id)
      for (const note of notes) agent.inject(note)
    }
    startWaitingPrompt(agent)
    if (failure) throw failure
  }
}
