// A turn that we wrote ourselves would collide with DSH's counter. So DSH opens one for a marker, and we fill it.
import { dialectOf, MARKER_PREFIX, textBlock, withClaims } from '../../../workers/engine/host.ts'
import type { LiveSession, PlannedEvent } from '../../adapter.ts'
import { busy } from '../../protocol/refusals.ts'
import { type Agent, type Context, eventsOf, type Message, type PreStep, type SessionClass } from './api.ts'

type Plan = Parameters<LiveSession['appendInCarrierTurn']>[0]

/** A note waits for the next prompt, however long that takes, and starts no turn. */
export const isNote = ({ source }: Message) => source.kind !== 'user'

/** Writes all of the events, or none. */
export function append(ctx: Context, { session }: Agent, events: PlannedEvent[]) {
  const planned = withClaims(events, eventsOf(session))
  const numbered = planned.map((event, at) => ({ ...event, seq: session.seq + at, time: Date.now() }))
  const whole = [...eventsOf(session), ...numbered]
  // `append` checks less than loading does, and cannot be taken back. A fork of all of it takes any fork markers.
  const asFork = 'isSeeded' in session.header ? { ...session.header, isSeeded: true } : undefined
  const sessionClass = session.constructor as unknown as SessionClass
  sessionClass.create(session.id, whole, asFork, whole.length, ctx.sessions.messageProjections)
  for (const { type, data, ...surface } of planned) session.append(type, data, surface)
}

/** What waits in the queue, or arrives there, while we fill turns. It follows the last of them. */
class SetAside {
  readonly #agent: Agent
  readonly #notes: Message[] = []
  readonly #prompts: Message[] = []

  constructor(agent: Agent) {
    this.#agent = agent
  }

  /** Takes messages that were meant for the next step. */
  add(messages: readonly Message[]) {
    for (const message of messages) (isNote(message) ? this.#notes : this.#prompts).push(message)
  }

  emptyQueue() {
    const { inbox } = this.#agent
    const taken = (queue: readonly Message[]) => [...queue].filter(({ id }) => inbox.remove(id))
    this.add(taken(inbox.nextStep))
    this.#prompts.push(...taken(inbox.nextTurn))
  }

  /** A turn without a step does not go on to the queue, so the latest arrivals too are sent anew. */
  giveBack() {
    this.emptyQueue()
    for (const note of this.#notes) this.#agent.inject(note)
    for (const prompt of this.#prompts) this.#agent.followup(prompt)
  }
}

/** Keeps markers from the model. `enter` is given the other messages, and returns those that go on. */
function intercept(
  ctx: Context,
  isMarker: (id: string) => boolean,
  enter: (others: Message[], turn: number) => Message[],
) {
  function listener({ messages, turn }: PreStep, next: () => Promise<unknown>) {
    const others = messages.filter(({ id }) => !isMarker(id))
    return others.length === messages.length ? next() : { kind: 'enter', messages: enter(others, turn) }
  }
  return ctx.on('agent/pre-step', listener, { prepend: true })
}

/** A marker that a crash left in the queue has no job, and must not reach the model either. */
export const dropStrayMarkers = (ctx: Context) =>
  intercept(
    ctx,
    (id) => id.startsWith(MARKER_PREFIX),
    (others) => others,
  )

async function carry(ctx: Context, agent: Agent, plan: Plan, aside: SetAside) {
  const id = MARKER_PREFIX + crypto.randomUUID()
  // Stays a refusal if the turn is stopped before its first step.
  let failure = busy() as Error | undefined
  function fill(others: Message[], turn: number) {
    // With another message DSH would open a step of its own, whose number would collide with ours.
    aside.add(others)
    try {
      append(ctx, agent, plan({ turn, seq: agent.session.seq }))
      failure = undefined
    } catch (error) {
      failure = error as Error
    }
    return []
  }
  // Added now, it comes ahead of every other listener, so that none can add a message to its answer.
  const stop = intercept(ctx, (other) => other === id, fill)
  try {
    aside.emptyQueue()
    const source = dialectOf(agent.session.header.version).pluginSource('message-forge')
    agent.followup({ id, role: 'user', content: [textBlock('Message Forge')], source })
    await agent.whenIdle()
  } finally {
    stop()
    agent.inbox.remove(id)
  }
  if (failure) throw failure
}

/** Gives each plan a turn, with no other turn in between. */
export async function runCarriers(ctx: Context, agent: Agent, plans: Plan[]) {
  const aside = new SetAside(agent)
  try {
    for (const plan of plans) await carry(ctx, agent, plan, aside)
  } finally {
    aside.giveBack()
  }
}
