// What an event says, as the parts that a card shows and that a search looks through.
import type { CardKind, CardPart } from '../api/types.ts'
import { attachmentsOf } from '../format/attachments.ts'
import type { Block } from '../format/events.ts'
import { isList, isObject, type JsonObject } from '../rows/json.ts'
import { unreadTextOf } from '../rows/unread-text.ts'

const PREVIEW_CHARS = 160
const CALL_CHARS = 100

export const previewOf = (text: string) =>
  text
    .slice(0, PREVIEW_CHARS)
    .toWellFormed()
    .replace(/\s\s+|[^\S ]/g, ' ')
    .trim()

/** Joins the previews of a call's arguments and of its output. */
export const previewOfTool = (call: string, output: string) =>
  `${call.slice(0, CALL_CHARS).trim()} → ${output}`.slice(0, PREVIEW_CHARS).toWellFormed().trim()

/** A call's arguments without their names and quotes, such as `src/app.ts 40`. */
export const previewOfArguments = (json: string) =>
  previewOf(
    json
      .slice(0, 2 * PREVIEW_CHARS)
      .replace(/[{,]\s*"[\w-]+"\s*:\s*"?|"(?=\s*[,}])|}$|\\n/g, ' ')
      .replace(/\\(["\\])/g, '$1'),
  )

export function previewOfBlocks(blocks: Block[]): string {
  for (const block of blocks) {
    const text = unreadTextOf(block)?.start ?? ('text' in block && block.text)
    const preview = typeof text === 'string' ? previewOf(text) : ''
    if (preview) return preview
  }
  return previewOf(
    attachmentsOf(blocks)
      .map(({ name, mediaType }) => name ?? mediaType ?? '')
      .join(' '),
  )
}

const json = (value: unknown): CardPart => ({ type: 'json', text: JSON.stringify(value ?? null, null, 2) })

function partsOfBlocks(blocks: unknown, textType: 'text' | 'system' | 'output'): CardPart[] {
  return (isList(blocks) ? (blocks as Block[]) : []).flatMap((block): CardPart[] => {
    if (block.type === 'text') return [{ type: textType, text: block.text }]
    if (block.type === 'reasoning') return [{ type: 'reasoning', text: block.text }]
    if (block.type === 'tool-result') return partsOfBlocks(block.content, textType)
    if (block.type === 'image' || block.type === 'file') return [{ type: block.type, attachment: block.attachment }]
    return block.type === 'tool-call' ? [] : [json(block)]
  })
}

/** `event` is a mended row. */
export function partsOf(kind: CardKind, { type, data }: JsonObject): CardPart[] {
  if (!isObject(data)) return [json(data)]
  const content = isObject(data.message) ? data.message.content : undefined
  switch (type) {
    case 'user/message':
      return partsOfBlocks(data.content, 'text')
    case 'system/message':
    case 'developer/message':
      return partsOfBlocks(content, 'system')
    case 'assistant/message':
      return partsOfBlocks(content, 'text').filter((part) => (part.type === 'reasoning') === (kind === 'reasoning'))
    case 'tool/call':
      return [{ type: 'arguments', text: String(data.arguments) }]
    case 'tool/result':
      return partsOfBlocks(content, 'output')
    case 'compaction/summary':
      return partsOfBlocks(data.summary, 'text')
    case 'request/header': {
      const { system, ...rest } = data.header as JsonObject
      return typeof system === 'string' ? [{ type: 'system', text: system }, json(rest)] : [json(rest)]
    }
    default: {
      const queued = kind === 'queue' && isList(data.inserted) ? data.inserted.filter(isObject) : []
      return queued.length ? queued.flatMap((message) => partsOfBlocks(message.content, 'text')) : [json(data)]
    }
  }
}
