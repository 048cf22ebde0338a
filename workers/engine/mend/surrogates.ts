import type { Block } from '../api/messages.ts'
import { type Entry, messageOf } from '../format/events.ts'
import { rewriteStream } from '../format/stream.ts'
import { unreadKeyOf } from '../rows/unread.ts'
import type { Context } from './context.ts'

const CALL_TEXTS = ['id', 'name', 'arguments'] as const

function mendBlocks(blocks: Block[]): boolean {
  let mended = false
  const wellFormed = (text: string) => (text.isWellFormed() ? text : ((mended = true), text.toWellFormed()))
  for (const block of blocks) {
    if (unreadKeyOf(block)) continue
    if (block.type === 'text' || block.type === 'reasoning') block.text = wellFormed(block.text)
    else if (block.type === 'tool-call') {
      for (const key of CALL_TEXTS) block[key] = wellFormed(block[key])
    } else if (block.type === 'tool-result' && mendBlocks(block.content)) mended = true
  }
  return mended
}

/** Half a character makes the provider reject every later request. */
export function mendSurrogates(segment: Entry[], context: Context) {
  for (const entry of segment) {
    if (entry.kind === 'tool/call' && !entry.data.arguments.isWellFormed()) {
      entry.data.arguments = entry.data.arguments.toWellFormed()
      context.fixed('lone-surrogate', entry)
    }
    if (!entry.op && entry.kind !== 'agent/inbox/spliced') continue
    for (const message of entry.kind === 'agent/inbox/spliced' ? entry.data.inserted : [messageOf(entry)]) {
      if (!message || !mendBlocks(message.content)) continue
      context.fixed('lone-surrogate', entry)
      if (entry.kind === 'assistant/message') rewriteStream(entry)
    }
  }
  return segment
}
