// DSH's own estimate of a message's size.
import type { Block, Message } from '../api/messages.ts'
import { lengthOfText } from '../rows/unread.ts'

const CHARS_PER_TOKEN = 4
/** DSH adds this many tokens for each block and each message. */
export const OVERHEAD_TOKENS = 4

export const tokensOfText = (text: { length: number }) => Math.ceil(text.length / CHARS_PER_TOKEN) + OVERHEAD_TOKENS

export function tokensOfBlock(block: Block): number {
  if (block.type === 'text' || block.type === 'reasoning') return tokensOfText({ length: lengthOfText(block) })
  if (block.type === 'tool-call') return tokensOfText(block.name) + tokensOfText(block.arguments) - OVERHEAD_TOKENS
  if (block.type === 'tool-result') return tokensOf(block.content) + OVERHEAD_TOKENS
  return tokensOfText(JSON.stringify(block))
}

export const tokensOf = (blocks: Block[]) => blocks.reduce((sum, block) => sum + tokensOfBlock(block), 0)

/** An empty reply is not sent, and so costs nothing. */
export const priceOf = ({ role, content }: Pick<Message, 'role' | 'content'>) =>
  content.length || role === 'user' ? tokensOf(content) + OVERHEAD_TOKENS : 0

/**
 * DSH adds up the price of every message, and takes off what each compaction or prune claims to have hidden. If the
 * sum ends below zero, it refuses to show the session.
 */
export class TokenCount {
  total = 0

  append(price: number) {
    this.total += price
  }

  /** DSH passes over a replacement that has no claim right before it. */
  replace(price: number, claimed: number | undefined) {
    if (claimed !== undefined) this.total += price - claimed
  }

  /** The most that may be claimed for messages of this worth. Not all of it may have been counted. */
  limitFor(worth: number) {
    return Math.max(0, Math.min(worth, this.total))
  }
}
