// DSH's own estimate of a message's size.
import { unreadTextOf } from '../rows/unread-text.ts'
import type { Block } from './events.ts'

const CHARS_PER_TOKEN = 4
/** DSH adds this many tokens for each block and each message. */
export const OVERHEAD_TOKENS = 4

export const tokensOfText = (text: { length: number }) => Math.ceil(text.length / CHARS_PER_TOKEN) + OVERHEAD_TOKENS

export function tokensOfBlock(block: Block): number {
  if (block.type === 'text' || block.type === 'reasoning') return tokensOfText(unreadTextOf(block) ?? block.text)
  if (block.type === 'tool-call') return tokensOfText(block.name + block.arguments)
  if (block.type === 'tool-result') return tokensOf(block.content) + OVERHEAD_TOKENS
  return tokensOfText(JSON.stringify(block))
}

export const tokensOf = (blocks: Block[]) => blocks.reduce((sum, block) => sum + tokensOfBlock(block), 0)

/** What DSH's running count holds for a message, or a little less. */
export const priceOf = (content: Block[]) => content.length && tokensOf(content) + OVERHEAD_TOKENS
