import type { Block } from '../api/messages.ts'
import type { Attachment } from '../api/types.ts'
import { type Entry, markChanged, messageOf, textBlock } from '../format/events.ts'
import { rewriteStream } from '../format/stream.ts'
import type { Transform } from './rewriter.ts'

function contentsOf(entry: Entry): Block[][] {
  if (entry.kind === 'agent/inbox/spliced') return entry.data.inserted.map(({ content }) => content)
  if (entry.kind === 'sub-call/end') return [entry.data.content]
  if (entry.kind === 'compaction/summary')
    return [entry.data.summary, (entry.data as { rawOutput?: Block[] }).rawOutput ?? []]
  return [messageOf(entry)?.content ?? []]
}

/** Swaps each attachment for what `map` gives. Where it gives none, a note says that the attachment `isGone`. */
export function mapAttachments(
  map: (attachment: Attachment, type: 'image' | 'file') => Attachment | undefined,
  isGone: string,
): Transform {
  function mapIn(blocks: Block[]): boolean {
    let changed = false
    for (const [at, block] of blocks.entries()) {
      if (block.type === 'tool-result') changed = mapIn(block.content) || changed
      if (!('attachment' in block)) continue
      const attachment = map(block.attachment, block.type)
      if (attachment === block.attachment) continue
      blocks[at] = attachment ? { ...block, attachment } : textBlock(`[The attached ${block.type} ${isGone}.]`)
      changed = true
    }
    return changed
  }
  function mapEntry(entry: Entry) {
    if (!contentsOf(entry).map(mapIn).includes(true)) return entry
    markChanged(entry)
    if (entry.kind === 'assistant/message') rewriteStream(entry)
    return entry
  }
  return { segment: (entries) => entries.map(mapEntry) }
}
