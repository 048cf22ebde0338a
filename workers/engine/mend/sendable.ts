// Mends what DSH loads but a provider cannot take in the next request. Nothing that was said is dropped.
import type { Block } from '../api/messages.ts'
import { asText } from '../format/content-shapes.ts'
import { type Entry, isCall, messageOf, type Reply, textBlock } from '../format/events.ts'
import { rewriteStream } from '../format/stream.ts'
import { startOfText } from '../rows/unread.ts'
import type { Context } from './context.ts'

/** What DSH's request builders take in each role. They fail on anything else, or leave it out. */
const TYPES_OF_ROLE: Record<string, string[]> = {
  user: ['text', 'image', 'file'],
  assistant: ['text', 'reasoning', 'tool-call', 'file'],
  system: ['text'],
  developer: ['text', 'tool-addition', 'tool-removal'],
}
const EMPTY_NOTE = '[This message was empty.]'
const ASKS_FOR_REASONING = /(reasoning_content|thinking).*must be passed back|missing\W+reasoning_content/i

const isBlank = (block: Block) => block.type === 'text' && !/\S/.test(startOfText(block)) && !/\S/.test(block.text)

/** Gives `blocks` itself if each belongs in a message of that role. */
export function fitToRole(blocks: Block[], role: string): Block[] {
  const fits = ({ type }: Block) => (TYPES_OF_ROLE[role] ?? TYPES_OF_ROLE.user)?.includes(type)
  if (blocks.every(fits)) return blocks
  return blocks.flatMap((block) =>
    block.type === 'tool-result' ? fitToRole(block.content, role) : [fits(block) ? block : asText(block)],
  )
}

type Mended = [code: 'empty-message' | 'reasoning-only' | 'reasoning-missing', content: Block[]]

function mendReply({ data: { message, interrupted } }: Reply, { passHints: { refusal } }: Context): Mended | undefined {
  const { content } = message
  const said = content.filter((block) => block.type !== 'reasoning' && !isBlank(block))
  if (content.length > 0 && said.length === 0) {
    // DSH itself keeps the reasoning of a reply that was stopped, and most providers take that.
    if (interrupted && !refusal) return undefined
    const thoughts = content.flatMap((block) => (block.type === 'reasoning' ? textBlock(block.text) : []))
    const kept = thoughts.filter((block) => !isBlank(block))
    return [kept.length ? 'reasoning-only' : 'empty-message', kept]
  }
  const lacksReasoning = content.some(isCall) && !content.some(({ type }) => type === 'reasoning')
  // DSH 0.1.0 would leave an empty text out.
  if (lacksReasoning && ASKS_FOR_REASONING.test(refusal?.message ?? ''))
    return ['reasoning-missing', [{ type: 'reasoning', text: ' ' }, ...content]]
}

function mendContent(entry: Entry, content: Block[], context: Context): Mended | undefined {
  const mended = entry.kind === 'assistant/message' ? mendReply(entry, context) : undefined
  if (mended) return mended
  const isEmpty = content.every(isBlank)
  if (entry.kind === 'user/message' && isEmpty) return ['empty-message', [textBlock(EMPTY_NOTE)]]
  // Models and tools write blank texts every day, and few providers mind. They go only once one has said so.
  if (!/empty|whitespace|blank/i.test(context.passHints.refusal?.message ?? '')) return undefined
  if (entry.kind === 'tool/result' && isEmpty) return ['empty-message', [textBlock(EMPTY_NOTE)]]
  if (content.some(isBlank)) return ['empty-message', content.filter((block) => !isBlank(block))]
}

export function makeSendable(segment: Entry[], context: Context) {
  for (const entry of segment) {
    const message = entry.op && messageOf(entry)
    if (!message) continue
    const holder = entry.kind === 'tool/result' ? context.dialect.outputOf(message) : message
    const [code, content] = mendContent(entry, holder.content, context) ?? []
    if (!code || !content) continue
    context.fixedContent(code, entry)
    holder.content = content
    if (entry.kind !== 'assistant/message') continue
    // It describes the blocks that the reply had.
    delete message.source.replayState
    rewriteStream(entry)
  }
  return segment
}
