// One reply is up to three kinds of card: its reasoning, its text and its calls.
import type { CardEdit } from '../api/edits.ts'
import type { Block } from '../api/messages.ts'
import type { Refusal } from '../api/types.ts'
import { type Entry, isCall, markChanged, type Reply, type Usage } from '../format/events.ts'
import { dropStreamedUsage } from '../format/stream.ts'
import type { Transform } from '../rewrite/rewriter.ts'
import { patchBlocks } from './content.ts'

export interface ReplyEdits {
  reasoning?: CardEdit
  assistant?: CardEdit
  ofCall: (callId: string) => CardEdit | undefined
}

const isReasoning = ({ type }: Block) => type === 'reasoning'

/** Empty if only reasoning would be left, since a provider takes that for an empty message. */
export function editedReply(content: Block[], { reasoning, assistant, ofCall }: ReplyEdits): Block[] {
  const kept = content.flatMap((block): Block[] => {
    const edit = isCall(block) ? ofCall(block.id) : isReasoning(block) ? reasoning : assistant
    if (edit?.excluded) return []
    if (!isCall(block) || !edit?.patch) return [block]
    const { name = block.name, arguments: args = block.arguments } = edit.patch
    return [{ ...block, name, arguments: args.toWellFormed() }]
  })
  const apply = (blocks: Block[], edit: CardEdit | undefined, type: 'text' | 'reasoning') =>
    edit?.patch && !edit.excluded ? patchBlocks(blocks, edit.patch, type) : blocks
  const edited = apply(apply(kept, reasoning, 'reasoning'), assistant, 'text')
  return kept.length < content.length && edited.every(isReasoning) ? [] : edited
}

/** In thinking mode, the provider rejects tool calls that come back without their reasoning. */
export const replyProblem = (edited: Block[], reasoning?: CardEdit): Refusal | undefined =>
  reasoning?.excluded && edited.some(isCall) ? { code: 'edit-reasoning', params: {} } : undefined

/** Call when a reply changed. Its stream and its replay state are copies of what it said before. */
export function restate(reply: Reply, { reasoning, assistant }: Partial<ReplyEdits>) {
  const { data } = reply
  const { source } = data.message
  const { provider = source.provider, model = source.model, usage } = { ...reasoning?.patch, ...assistant?.patch }
  data.message.source = { kind: 'model', provider, model }
  if (usage) data.usage = { ...usage } as unknown as Usage
  if (data.stream) data.stream = []
  else reply.sources = []
  markChanged(reply)
}

/**
 * DSH takes the last reply's usage for the size of the context. After an edit that count is too high, and DSH could
 * compact a session from which the user has just removed the bulk. Without the count it estimates.
 */
export function withoutStaleUsage(isStale: (reply: Reply) => boolean): Transform {
  let held: Entry[] = []
  return {
    segment(entries) {
      const hasReply = entries.some(({ kind }) => kind === 'assistant/message')
      const released = hasReply ? held : []
      if (hasReply) held = []
      for (const entry of entries) held.push(entry)
      return released
    },
    resume: () => true,
    finish() {
      const last = held.findLast((entry) => entry.kind === 'assistant/message')
      if (!last?.data.usage || !isStale(last)) return held
      delete last.data.usage
      markChanged(last)
      const counts = new Set(dropStreamedUsage(last))
      return held.filter((entry) => !counts.has(entry))
    },
  }
}
