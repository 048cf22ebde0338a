// What each intent means for the files and for the chat. Nothing here writes until `chat.run` is called.
import { dataOf, type Note, promptsIn, titleOf, turnsOf } from '../../workers/engine/host.ts'
import type { SessionLog } from '../adapter.ts'
import { checkWritable, createBranch, newSessionId } from '../attempts/branch.ts'
import { leftRunning, remindersOfOtherAttempts } from '../attempts/hand-over.ts'
import { editPrompt, findPromptedTurn, retry } from '../attempts/resend.ts'
import type { Outcome, Plan } from '../checkpoints/types.ts'
import type { Details } from '../history/entries.ts'
import type { Host } from '../host.ts'
import { busy } from '../protocol/refusals.ts'
import type { Applied, Intent, Preview } from '../protocol/rollback.ts'
import { refuseIfTurnRuns } from '../turns/blockers.ts'
import { capped, excerptOf, outsideCallsIn, saidIn } from '../turns/excerpts.ts'
import {
  changedFiles,
  checkpointsOf,
  idsOf,
  isInTurn,
  promptsOf,
  seedUpTo,
  exchangesOf,
  turnsIn,
} from '../turns/exchanges.ts'
import { chatMovedOn, noSuchPrompt } from '../turns/refusals.ts'
import { attemptAt, oldestFirst, workToSwitch } from './attempt-files.ts'

interface ChatStep extends NonNullable<Preview['chat']>, NonNullable<Details['chat']> {
  /** `to` does not exist until `run` has made it. */
  isNew?: boolean
  /** `run` adds its own entry to the history. */
  listsItself?: boolean
  run(): Promise<Applied>
}

export interface Operation {
  sessionId: string
  workspace?: string
  undoes?: string
  details: Pick<Details, 'kind' | 'variant' | 'title' | 'subject' | 'work' | 'original'>
  /** Absent if files have no part in it. */
  plan?: () => Promise<Outcome<{ plan: Plan }>>
  /** Known once `plan` has run. */
  swapsAttempts?: () => boolean
  calls?: Preview['calls']
  chat?: ChatStep
  /** What to tell the model ahead of the list of files, if more than that they were restored. */
  note?: (plan: Plan) => Note
  /** Throws if the session has changed too much since the preview. */
  check?: () => Promise<unknown>
}

type Of<Kind> = Extract<Intent, { kind: Kind }>

const placeOf = ({ header }: SessionLog) => ({ sessionId: header.id, workspace: header.cwd })

/** Takes back the files of the exchanges from `start` on, and lists the messages and calls that they hold. */
async function goingBack(host: Host, log: SessionLog, start: number) {
  const { dsh, checkpoints: store } = host
  const exchanges = exchangesOf(log.events)
  const undone = exchanges.filter((exchange) => exchange.start >= start && !exchange.isDraft)
  const events = log.events.slice(start)
  const drafted = new Set<unknown>(exchanges.filter(({ isDraft }) => isDraft).map(({ turn }) => turn))
  const work = { removed: [] as string[], added: [] as string[] }
  let swaps = false
  async function plan() {
    // The first prompt is always named, so that the store says why if it has no checkpoint.
    const named = undone.map((exchange, at) => (at ? exchange : { ...exchange, usedTools: true }))
    const own = await checkpointsOf(store, log, named)
    // The workspace may hold another attempt than the one that goes on from here.
    const { extra, missing } = await workToSwitch(host, log, { after: undone[0]?.time })
    const ownIds = new Set(idsOf(own))
    work.removed = idsOf(oldestFirst([...own, ...extra]))
    work.added = idsOf(missing.filter((each) => changedFiles(each) && !ownIds.has(each.messageId)))
    swaps = extra.length + work.added.length > 0
    const leaving = turnsIn(log, work.removed)
    return work.added.length > 0 ? store.planSwitch(leaving, turnsIn(log, work.added)) : store.planUndo(leaving)
  }
  return {
    work,
    shown: {
      leaving: capped([...saidIn(events).values()]),
      returning: capped([]),
      stopping: [
        ...(await leftRunning(dsh, log.header.id, events, log.events.slice(0, start))),
        ...(await remindersOfOtherAttempts(host, log)).keys(),
      ],
    },
    calls: outsideCallsIn(
      events.filter((event) => !drafted.has(dataOf(event, 'tool/call')?.turn)),
      log.header.version,
    ),
    plan: undone.length > 0 ? plan : undefined,
    swapsAttempts: () => swaps,
    async check() {
      if (exchangesOf((await dsh.read(log.header.id)).events).length !== exchanges.length) throw chatMovedOn()
    },
  }
}

export async function undo(host: Host, { sessionId, messageId }: Of<'undo'>): Promise<Operation> {
  const { dsh } = host
  const log = await dsh.read(sessionId)
  checkWritable(dsh, log)
  const exchange = exchangesOf(log.events).find(({ messages }) => messages.some(({ id }) => id === messageId))
  if (!exchange) throw noSuchPrompt()
  const { work, shown, ...parts } = await goingBack(host, log, exchange.start)
  const prompts = promptsIn(log.events)
  const prefill = promptsOf(exchange).flatMap(({ id }) => prompts.get(id)?.content ?? [])
  const to = newSessionId()
  // A round of a goal or a schedule has no prompt to give back.
  const opening = prefill.length > 0 ? prefill : (exchange.messages.find(({ id }) => id === messageId)?.content ?? [])

  async function run() {
    await refuseIfTurnRuns(host, log.header.cwd)
    const source = await dsh.read(sessionId)
    // A turn that went on out of sight would keep changing files.
    if (!exchange || isInTurn(source.events)) throw busy()
    const seed = seedUpTo(source.events, exchange)
    await createBranch(host, { kind: 'undo', turn: exchange.turn, source, seed, cut: exchange.start, sessionId: to })
    return prefill.length > 0 ? { open: to, prefill } : { open: to }
  }
  return {
    ...placeOf(log),
    ...parts,
    details: { kind: 'undo', title: titleOf(log.events)?.text, subject: excerptOf(opening), work },
    chat: { ...shown, from: sessionId, to, isNew: true, run },
  }
}

export async function resend(host: Host, { content, ...address }: Of<'resend'>): Promise<Operation> {
  const { source, turn, prompt } = await findPromptedTurn(host.dsh, address)
  const { work, shown, ...parts } = await goingBack(host, source, turn.start)
  const request = { ...address, branchId: newSessionId() }
  const run = async () => ({
    open: (await (content ? editPrompt(host, { ...request, content }) : retry(host, request))).id,
  })
  return {
    ...placeOf(source),
    ...parts,
    details: { kind: 'resend', title: titleOf(source.events)?.text, subject: excerptOf(prompt.content), work },
    chat: { ...shown, from: address.sessionId, to: request.branchId, isNew: true, run },
  }
}

export async function switchTo(host: Host, { sessionId, turn }: Of<'switch'>): Promise<Operation> {
  const log = await host.dsh.read(sessionId)
  const { extra, missing } = await workToSwitch(host, log, { first: turn })
  const work = { removed: idsOf(extra), added: idsOf(missing) }
  const prompt = turnsOf(log.events).find((each) => each.turn === turn)?.prompt
  return {
    ...placeOf(log),
    details: { kind: 'switch', title: titleOf(log.events)?.text, subject: prompt && excerptOf(prompt.content), work },
    plan: () => host.checkpoints.planSwitch(turnsIn(log, work.removed), turnsIn(log, work.added)),
  }
}

export async function compare(host: Host, turn: number, first: string, second: string) {
  const turnsOfAttempt = async (sessionId: string) => {
    const { log, checkpoints } = await attemptAt(host, sessionId, turn)
    return turnsIn(log, idsOf(checkpoints))
  }
  return host.checkpoints.compare(await turnsOfAttempt(first), await turnsOfAttempt(second))
}
