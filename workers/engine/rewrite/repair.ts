import type { RepairOptions } from '../api/types.ts'
import { type Block, type Entry, markChanged, messageOf, textBlock } from '../format/events.ts'
import { rewriteStream } from '../format/stream.ts'
import { outcomeOf } from '../limits.ts'
import { rewriteLog, type RewriteOptions } from './rewrite-log.ts'
import type { Transform } from './rewriter.ts'

function withoutAttachments(ids: Set<string>): Transform {
  function replaceIn(blocks: Block[]): boolean {
    let replaced = false
    for (const [at, block] of blocks.entries()) {
      if (block.type === 'tool-result') replaced = replaceIn(block.content) || replaced
      if (!('attachment' in block) || !ids.has(block.attachment.attachmentId)) continue
      blocks[at] = textBlock(`[The attached ${block.type} is no longer available.]`)
      replaced = true
    }
    return replaced
  }
  function replaceInEntry(entry: Entry) {
    for (const message of entry.kind === 'agent/inbox/spliced' ? entry.data.inserted : [messageOf(entry)]) {
      if (!message || !replaceIn(message.content)) continue
      markChanged(entry)
      if (entry.kind === 'assistant/message') rewriteStream(entry)
    }
    return entry
  }
  return { segment: (entries) => entries.map(replaceInEntry) }
}

const withoutToolChanges: Transform = {
  segment: (entries) => entries.filter(({ kind }) => kind !== 'developer/message'),
}

export interface RepairRequest extends RepairOptions, RewriteOptions {
  /** For a subagent's log, the id that its parent has after its own repair. */
  parentSession?: string
}

export function repairLog(file: Blob, request: RepairRequest = {}) {
  const { keepId, cwd, agentPreset, parentSession, dropAttachments = [], dropToolChanges } = request
  const id = keepId ? undefined : `session-repaired-${crypto.randomUUID()}`
  const makeTransforms = () => [
    ...(dropAttachments.length ? [withoutAttachments(new Set(dropAttachments))] : []),
    ...(dropToolChanges ? [withoutToolChanges] : []),
  ]
  return outcomeOf(() => rewriteLog(file, { header: { id, cwd, agentPreset, parentSession }, makeTransforms }, request))
}
