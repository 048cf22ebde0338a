// Reads a log as the exchanges that checkpoints divide it into. Each starts where a prompt was taken up.
import { dataOf, type LoggedEvent, type Message, seedBefore, turnsOf } from '../../workers/engine/host.ts'
import type { SessionLog } from '../adapter.ts'
import type { CheckpointStore } from '../checkpoints/index.ts'
import type { Turns, TurnSummary } from '../checkpoints/types.ts'
import { must } from './refusals.ts'

export interface Exchange {
  turn: number
  /** The seq of its `turn/start` or, if a prompt steered a running turn, of that `step/start`. */
  start: number
  steers: boolean
  time: number
  /** What its first step took up: prompts, and notes from DSH and plugins. */
  messages: Message[]
  usedTools: boolean
  /** It was injected, so its tools never ran and it has no checkpoint. */
  isDraft: boolean
}

export const promptsOf = ({ messages }: Exchange) => messages.filter(({ source }) => source.kind === 'user')

export const isInTurn = (events: readonly LoggedEvent[]) =>
  events.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')?.type === 'turn/start'

export function exchangesOf(events: readonly LoggedEvent[]) {
  const steps: Exchange[] = []
  let turnStart: number | undefined
  let isDraft = false
  const carriers = new Set(turnsOf(events).flatMap(({ start, isCarrier }) => (isCarrier ? [start] : [])))
  for (const event of events) {
    if (event.type === 'turn/start') [turnStart, isDraft] = [event.seq, carriers.has(event.seq)]
    const turn = dataOf(event, 'step/start')?.turn
    if (turn !== undefined) {
      const [start, steers] = [turnStart ?? event.seq, turnStart === undefined]
      steps.push({ turn, start, steers, time: event.time, messages: [], usedTools: false, isDraft })
      turnStart = undefined
    }
    const step = steps.at(-1)
    const said = event.surfaceOp === 'append' && dataOf(event, 'user/message')
    if (step && said) step.messages.push(said)
    if (step && event.type === 'tool/call') step.usedTools = !isDraft
  }
  const exchanges: Exchange[] = []
  for (const step of steps) {
    const open = exchanges.at(-1)
    if (!open || !step.steers || promptsOf(step).length > 0) exchanges.push(step)
    else open.usedTools ||= step.usedTools
  }
  return exchanges
}

/** The seed of a branch that ends just before the exchange. */
export function seedUpTo(events: readonly LoggedEvent[], { turn, start, steers, time }: Exchange) {
  const seed = seedBefore(events, { start })
  const reason = { kind: 'aborted', reason: { kind: 'user' } }
  if (steers) seed.push({ type: 'turn/end', seq: seed.length, time, data: { turn, reason } })
  return seed
}

export const turnsIn = ({ header }: SessionLog, messageIds: string[]): Turns => ({
  // The store refuses a session that has no folder.
  workspace: header.cwd ?? '',
  sessionId: header.id,
  messageIds,
})

export type Checkpointed = TurnSummary & Pick<Exchange, 'time'>

/**
 * The record of each exchange. One that was never recorded and used no tool is left out, because the store would
 * have to ask about every change made around it.
 */
export async function checkpointsOf(store: CheckpointStore, log: SessionLog, exchanges: Exchange[]) {
  const ids = exchanges.flatMap(({ messages }) => messages.map(({ id }) => id))
  const { turns } = await must(store.summarize(turnsIn(log, ids)))
  const byId = new Map(turns.map((summary) => [summary.messageId, summary]))
  const isRecorded = ({ checkpoint }: TurnSummary) => checkpoint.ok || checkpoint.code !== 'no-checkpoint'
  return exchanges.flatMap(({ messages, usedTools, time }): Checkpointed[] => {
    const summaries = messages.flatMap(({ id }) => byId.get(id) ?? [])
    const summary = summaries.find(isRecorded) ?? (usedTools ? summaries[0] : undefined)
    return summary ? [{ ...summary, time }] : []
  })
}

export const idsOf = (checkpoints: TurnSummary[]) => checkpoints.map(({ messageId }) => messageId)
export const changedFiles = ({ checkpoint, changedPaths }: TurnSummary) => checkpoint.ok && changedPaths !== 0
