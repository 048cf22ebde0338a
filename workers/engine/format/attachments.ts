import type { Attachment } from '../api/types.ts'
import { isObject } from '../rows/json.ts'
import type { Block } from './events.ts'

/** The attachments in a message's blocks and in its tool's output, in their order. */
export const attachmentsOf = (blocks: Block[], type?: 'image' | 'file'): Attachment[] =>
  blocks.flatMap((block) => {
    if (block.type === 'tool-result') return attachmentsOf(block.content, type)
    const isWanted = 'attachment' in block && isObject(block.attachment) && block.type === (type ?? block.type)
    return isWanted ? [block.attachment] : []
  })

export const imagesIn = (blocks: Block[]) => attachmentsOf(blocks, 'image')
