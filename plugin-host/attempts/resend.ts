// Retry and Edit prompt: a branch that ends before a turn, and a prompt to start it.
import { seedBefore, titleOf } from '../../workers/engine/branch/cut.ts'
import { turnsOf } from '../../workers/engine/branch/turns.ts'
import type { Block, Message } from '../../workers/engine/format/events.ts'
import type { HostAdapter } from '../adapter.ts'
import type { Host } from '../features.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { badRequest, noImages } from '../protocol/refusals.ts'
import type { ModelChoice, PromptPart } from '../protocol/shapes.ts'
import { type BranchRequest, checkWritable, createBranch, nextModelOf } from './branch.ts'

export interface TurnAddress {
  sessionId: string
  turn: number
  /** For a caller that must know the branch's id beforehand. */
  branchId?: string
}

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

function sentAgain(prompt: Message, content: Block[]): Message {
  // The page matches `rpcId` with a prompt that it has sent itself.
  const { rpcId, ...source } = prompt.source
  return { ...prompt, id: crypto.randomUUID(), content, source }
}

/** Stores the images before the branch is made, so that one which DSH refuses leaves no session behind. */
async function blocksOf(dsh: HostAdapter, parts: PromptPart[]): Promise<Block[]> {
  const images = parts
    .filter((part) => part.type === 'image')
    .map(({ type, data, ...image }) => ({ ...image, data: Buffer.from(data, 'base64') }))
  const texts = parts.filter((part) => part.type === 'text').filter(({ text }) => text.trim())
  if (!images.length && !texts.length) throw badRequest('the prompt is empty')
  const stored = images.length ? await dsh.saveImages(images) : []
  return [...stored.map((attachment): Block => ({ type: 'image', attachment })), ...texts]
}

type Prompted = Awaited<ReturnType<typeof findPromptedTurn>>

/** A title from before the turn is in the seed already. */
const laterTitleOf = ({ source, turn }: Prompted) => titleOf(source.events.slice(turn.start))

function resend(
  host: Host,
  { source, turn, prompt }: Prompted,
  content: Block[],
  branch: Pick<BranchRequest, 'kind' | 'sessionId' | 'model' | 'title'>,
) {
  return createBranch(host, {
    ...branch,
    turn: turn.turn,
    source,
    seed: seedBefore(source.events, turn),
    begin: (session) => session.followUp(sentAgain(prompt, content)),
  })
}

export async function retry(host: Host, request: TurnAddress & { model?: ModelChoice }) {
  const found = await findPromptedTurn(host.dsh, request)
  const { content } = found.prompt
  const model = request.model ?? (await nextModelOf(host.dsh, found.source))
  await checkImages(host.dsh, model, content)
  const title = laterTitleOf(found)?.text ?? null
  return resend(host, found, content, { kind: 'retry', sessionId: request.branchId, model, title })
}

export async function editPrompt(host: Host, request: TurnAddress & { content: PromptPart[] }) {
  const found = await findPromptedTurn(host.dsh, request)
  const model = await nextModelOf(host.dsh, found.source)
  await checkImages(host.dsh, model, request.content)
  // The composer cannot take back a file that has been sent, so the edited prompt keeps its files.
  const files = found.prompt.content.filter(({ type }) => type === 'file')
  const content = [...files, ...(await blocksOf(host.dsh, request.content))]
  const later = laterTitleOf(found)
  const title = later?.isChosen ? later.text : null
  return resend(host, found, content, { kind: 'edit-prompt', sessionId: request.branchId, model, title })
}
