// What a message says.
import { type Block, isBlank, type TextBlock } from '../api/messages.ts'

/** The texts of one type of block. With no type, those of reasoning too. */
export const textsOf = (blocks: readonly Block[], type?: TextBlock['type']) =>
  blocks.flatMap((block) => ('text' in block && block.type === (type ?? block.type) ? [block.text] : []))

/** The words of a message, without its reasoning. */
export const textOf = (blocks: readonly Block[], separator = '\n') => textsOf(blocks, 'text').join(separator)

/** All of a message for a person to read, with a name in brackets for each part that is not text. */
export const readableTextOf = (blocks: readonly Block[]): string =>
  blocks
    .map((block) => {
      if (block.type === 'tool-result') return readableTextOf(block.content)
      if ('text' in block) return block.text
      return `[${('attachment' in block && block.attachment.name) || block.type}]`
    })
    .join('\n')

export const saysNothing = (blocks: readonly Block[]) => blocks.every((block) => 'text' in block && isBlank(block.text))

/** Never cuts a character in half. */
export const clip = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text
