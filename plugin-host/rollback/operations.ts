// What each intent means for the files and for the chat. Nothing here writes until `chat.run` is called.
import { titleOf } from '../../workers/engine/branch/cut.ts'
import { dataOf, turnsOf } from '../../workers/engine/branch/turns.ts'
import { editedVersions } from '../../workers/engine/api/edit-mark.ts'
import type { SessionLog } from '../adapter.ts'
import { checkWritable, createBranch, newSessionId } from '../attempts/branch.ts'
import { editPrompt, findPromptedTurn, retry } from '../attempts/resend.ts'
import type { Outcome, Plan } from '../checkpoints/types.ts'
import type { Host } from '../features.ts'
import { busy } from '../protocol/refusals.ts'
import type { Applied, Intent, Preview } from '../protocol/rollback.ts'
import { attemptAt, workToSwitch } from './attempt-files.ts'
import { capped, excerptOf, outsideCallsIn, saidIn } from './excerpts.ts'
import type { Details } from './history.ts'
import { chatMovedOn, noSuchPrompt } from './refusals.ts'
import { checkpointsOf, idsOf, isInTurn, promptsOf, seedUpTo, stretchesOf, turnsIn } from './stretches.ts'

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
  details: Pick<Details, 'kind' | 'title' | 'subject' | 'work'>
  /** Absent if files have no part in it. */
  plan?: () => Promise<Outcome<{ plan: Plan }>>
  calls?: Preview['calls']
  chat?: ChatStep
  /** Throws if the session has changed too much since the preview. */
  check?: () => Promise<unknown>
}

type Of<Kind> = Extract<Intent, { kind: Kind }>

const placeOf = ({ header }: SessionLog) => ({ sessionId: header.id, workspace: header.cwd })

/** Takes back the files of the stretches from `start` on, and lists the messages and calls that they hold. */
function goingBack({ dsh, checkpoints: store }: Host, log: SessionLog, start: number) {
  const stretches = stretchesOf(log.events)
  const undone = stretches.filter((stretch) => stretch.start >= start && !stretch.isDraft)
  const events = log.events.slice(start)
  const drafted = new Set<unknown>(stretches.filter(({ isDraft }) => isDraft).map(({ turn }) => turn))
  const work = { removed: [] as string[], added: [] }
  async function plan() {
    // The first prompt is always named, so that the store says why if it has no checkpoint.
    const named = undone.map((stretch, at) => (at ? stretch : { ...stretch, usedTools: true }))
    work.removed = idsOf(await checkpointsOf(store, log, named))
    return store.planUndo(turnsIn(log, work.removed))
  }
  return {
    work,
    shown: { leaving: capped([...saidIn(events).values()]), returning: capped([]) },
    calls: outsideCallsIn(
      events.filter((event) => !drafted.has(dataOf(event, 'tool/call')?.turn)),
      log.header.version,
    ),
    plan: undone.length > 0 ? plan : undefined,
    async check() {
      if (stretchesOf((await dsh.read(log.header.id)).events).length !== stretches.length) throw chatMovedOn()
    },
  }
}

export async function undo(host: Host, { sessionId, messageId }: Of<'undo'>): Promise<Operation> {
  const { dsh } = host
  const log = await dsh.read(sessionId)
  checkWritable(dsh, log)
  const stretch = stretchesOf(log.events).find((each) => promptsOf(each).some(({ id }) => id === messageId))
  if (!stretch) throw noSuchPrompt()
  const { work, shown, ...parts } = goingBack(host, log, stretch.start)
  const edited = editedVersions(log.events)
  const prefill = promptsOf(stretch).flatMap(
    (prompt) => (dataOf(edited.get(prompt.id), 'user/message') ?? prompt).content,
  )
  const to = newSessionId()

  async function run() {
    const source = await dsh.read(sessionId)
    // A turn that went on out of sight would keep changing files.
    if (!stretch || isInTurn(source.events)) throw busy()
    const seed = seedUpTo(source.events, stretch)
    await createBranch(host, { kind: 'undo', turn: stretch.turn, source, seed, sessionId: to })
    return { open: to, prefill }
  }
  return {
    ...placeOf(log),
    ...parts,
    details: { kind: 'undo', title: titleOf(log.events)?.text, subject: excerptOf(prefill), work },
    chat: { ...shown, from: sessionId, to, isNew: true, run },
  }
}

export async function resend(host: Host, { content, ...address }: Of<'resend'>): Promise<Operation> {
  const { source, turn, prompt } = await findPromptedTurn(host.dsh, address)
  const { work, shown, ...parts } = goingBack(host, source, turn.start)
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
  const { log, extra, missing } = await workToSwitch(host, sessionId, turn)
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
