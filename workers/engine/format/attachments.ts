import type { Block } from '../api/messages.ts'
import type { Attachment } from '../api/types.ts'
import { isObject } from '../json.ts'

/** The attachments in a message's blocks and in its tool's output, in their order. */
export function attachmentsOf(blocks: Block[], type?: 'image' | 'file', found: Attachment[] = []) {
  for (const block of blocks) {
    if (block.type === 'tool-result') attachmentsOf(block.content, type, found)
    else if ('attachment' in block && isObject(block.attachment) && block.type === (type ?? block.type)) {
      found.push(block.attachment)
    }
  }
  return found
}

export const imagesIn = (blocks: Block[]) => attachmentsOf(blocks, 'image')
