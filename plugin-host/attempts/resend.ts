// Retry and Edit prompt: a branch that ends before a turn, and a prompt to start it.
import {
  type Block,
  continuableTurn,
  type LoggedTurn,
  type Message,
  seedBefore,
  textBlock,
  turnsOf,
} from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import type { Host } from '../host.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { badRequest, busy, noImages } from '../protocol/refusals.ts'
import type { ModelChoice, PromptPart } from '../protocol/shapes.ts'
import { refuseIfTurnRuns } from '../turns/blockers.ts'
import { type BranchRequest, checkWritable, createBranch, nextModelOf } from './branch.ts'

export interface TurnAddress {
  sessionId: string
  turn: number
  /** For a caller that must know the branch's id beforehand. */
  branchId?: string
}

const CONTINUE_PROMPT = 'Continue from where you left off'

const noSuchTurn = (turn: number) =>
  new HostRefusal('no-turn', `This session has no turn ${turn}.`, `此会话没有第 ${turn} 轮。`)
const stillRunning = () =>
  new HostRefusal(
    'turn-running',
    'This turn is still running. Wait for it, or stop it.',
    '这一轮仍在运行。请等待完成，或先停止。',
  )
const notHuman = () =>
  new HostRefusal(
    'not-human',
    'A goal, a schedule, a subagent or a plugin started this turn, so it has no prompt to send again.',
    '这一轮由目标、定时任务、子代理或插件发起，没有可重新发送的提示词。',
  )

const uploadGone = () =>
  new HostRefusal(
    'upload-gone',
    'DSH no longer has the upload of an attached file. Remove the file, and attach it again.',
    'DSH 中已没有某个附件的上传记录。请移除该文件后重新添加。',
  )

/** A finished turn that a person started. */
export async function findPromptedTurn(dsh: HostAdapter, address: TurnAddress) {
  const source = await dsh.read(address.sessionId)
  checkWritable(dsh, source)
  const turn = turnsOf(source.events).findLast((each) => each.turn === address.turn)
  if (!turn) throw noSuchTurn(address.turn)
  if (turn.end === undefined) throw stillRunning()
  if (!turn.prompt) throw notHuman()
  return { source, turn, prompt: turn.prompt }
}

async function checkImages(dsh: HostAdapter, model: ModelChoice | undefined, content: { type: string }[]) {
  if (model && content.some(({ type }) => type === 'image') && !(await dsh.acceptsImages(model)))
    throw noImages(model.model)
}

export function sentAgain(prompt: Message, content: Block[]): Message {
  // The page matches `rpcId` with a prompt that it has sent itself, but without one DSH ignores the time zone.
  const source = { ...prompt.source, ...('rpcId' in prompt.source && { rpcId: crypto.randomUUID() }) }
  return { ...prompt, id: crypto.randomUUID(), content, source }
}

/** Stores the images before the branch is made, so that one which DSH refuses leaves no session behind. */
async function blocksOf(dsh: HostAdapter, sessionId: string, sent: PromptPart[]): Promise<Block[]> {
  const parts = sent.filter((part) => part.type !== 'text' || part.text.trim())
  if (parts.length === 0) throw badRequest('the prompt is empty')
  const images = parts
    .filter((part) => part.type === 'image')
    .map(({ type, data, ...image }) => ({ ...image, data: Buffer.from(data, 'base64') }))
  const stored = images.length ? [...(await dsh.saveImages(images))] : []
  return parts.map((part) => {
    if (part.type === 'text') return part
    const attachment = part.type === 'image' ? stored.shift() : dsh.uploadedFile?.(sessionId, part.receiptId)
    if (!attachment) throw uploadGone()
    return { type: part.type, attachment }
  })
}

type Prompted = Awaited<ReturnType<typeof findPromptedTurn>>

function resend(
  host: Host,
  { source, turn, prompt }: Prompted,
  content: Block[],
  branch: Pick<BranchRequest, 'kind' | 'sessionId' | 'model'>,
) {
  return createBranch(host, {
    ...branch,
    turn: turn.turn,
    source,
    seed: seedBefore(source.events, turn),
    cut: turn.start,
    begin: (session) => session.followUp(sentAgain(prompt, content)),
  })
}

export async function retry(host: Host, request: TurnAddress & { model?: ModelChoice }) {
  const found = await findPromptedTurn(host.dsh, request)
  await refuseIfTurnRuns(host, found.source.header.cwd)
  const { content } = found.prompt
  const model = request.model ?? (await nextModelOf(host.dsh, found.source))
  await checkImages(host.dsh, model, content)
  return resend(host, found, content, { kind: 'retry', sessionId: request.branchId, model })
}

export async function editPrompt(host: Host, request: TurnAddress & { content: PromptPart[] }) {
  const found = await findPromptedTurn(host.dsh, request)
  await refuseIfTurnRuns(host, found.source.header.cwd)
  const model = await nextModelOf(host.dsh, found.source)
  await checkImages(host.dsh, model, request.content)
  const content = await blocksOf(host.dsh, request.sessionId, request.content)
  return resend(host, found, content, { kind: 'edit-prompt', sessionId: request.branchId, model })
}

export function continuation(turns: LoggedTurn[]) {
  // The source of a prompt tells DSH the user's time zone.
  const source = turns.findLast(({ prompt }) => prompt)?.prompt?.source ?? { kind: 'user' }
  return sentAgain({ id: '', role: 'user', content: [], source }, [textBlock(CONTINUE_PROMPT)])
}

export async function continueTurn({ dsh }: Host, sessionId: string) {
  checkWritable(dsh, await dsh.read(sessionId))
  const session = await dsh.wake(sessionId)
  const turns = turnsOf(session.events())
  const stopped = continuableTurn(turns)
  if (!stopped) throw busy()
  if (stopped.opener?.source.kind === 'goal' && session.resumeGoal()) return
  session.sendFirst(continuation(turns))
}
