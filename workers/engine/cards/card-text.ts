// What an event says, as the parts that a card shows and that a search looks through.
import { editCallOf } from '../api/edit-call.ts'
import type { Block } from '../api/messages.ts'
import type { CardKind, CardPart } from '../api/types.ts'
import { attachmentsOf } from '../format/attachments.ts'
import { isList, isObject, type JsonObject } from '../json.ts'
import { startOfText } from '../rows/unread.ts'

const PREVIEW_CHARS = 160
const CALL_CHARS = 100

export const previewOf = (text: string) =>
  text
    .slice(0, PREVIEW_CHARS)
    .toWellFormed()
    .replace(/\s\s+|[^\S ]/g, ' ')
    .trim()

/** Joins the previews of a call's arguments and of its output. DSH's file tools wrap theirs in the path again. */
export function previewOfTool(call: string, output: string) {
  const said = output.startsWith('<path>') ? output.replace(/^.*?(?:<content> ?|$)| ?<\/content>/g, '') : output
  return `${call.slice(0, CALL_CHARS).trim()}${said && ` → ${said}`}`.slice(0, PREVIEW_CHARS).toWellFormed().trim()
}

/** A name with its colon, a string that may be cut off, a number, or the step from one object of a list to the next. */
const ARGUMENT_PIECE = /"([\w-]+)"\s*:|"((?:[^"\\]|\\.)*)"?|(-?\d[\d.]*)|\}\s*,\s*\{/g
const DESCRIPTION = /"description"\s*:\s*"((?:[^"\\]|\\.){1,160})/
const FILE_PATH = /^\{\s*"file_path"\s*:\s*"((?:[^"\\]|\\.)*)/

function valuesOf(json: string) {
  let [values, key] = ['', '']
  for (const [, name, text, number] of json.slice(0, 2 * PREVIEW_CHARS).matchAll(ARGUMENT_PIECE)) {
    const value = text ?? number
    if (name) key = name
    else if (value === undefined) values += ','
    else if (key !== 'description' && key !== 'status') values += ` ${value}`
  }
  return values.trim()
}

/** What a call is about: its file, or the summary that the model gave it and its values. Most need no parsing. */
export function previewOfArguments(json: string, tool: string) {
  const path = FILE_PATH.exec(json)?.[1]
  const files = path ? undefined : editCallOf(tool, json)?.files.join(', ')
  if (files) return previewOf(files)
  const said = path || [DESCRIPTION.exec(json)?.[1], valuesOf(json)].filter(Boolean).join(' · ')
  return previewOf(said.replace(/\\(["\\/])|\\[nrt]/g, (_, character?: string) => character ?? ' '))
}

const CHANGE_SIGNS: Partial<Record<string, string>> = { 'tool-addition': '+', 'tool-removal': '−' }

/** DSH tells the model of a tool that comes or goes in a block with no text. */
const toolChangeOf = (block: Block) =>
  'toolName' in block ? `${CHANGE_SIGNS[block.type] ?? ''}${String(block.toolName)}` : undefined

/** The names of a request's tools. */
export const previewOfTools = (tools: unknown[] = []) =>
  previewOf(tools.map((tool) => (isObject(tool) ? String(tool.name) : '')).join(', '))

export function previewOfBlocks(blocks: Block[]): string {
  for (const block of blocks) {
    const text = 'text' in block && startOfText(block)
    const preview = typeof text === 'string' ? previewOf(text) : ''
    if (preview) return preview
  }
  const names = attachmentsOf(blocks).map(({ name, mediaType }) => name ?? mediaType ?? '')
  return previewOf([...names, ...blocks.flatMap((block) => toolChangeOf(block) ?? [])].join(' '))
}

const json = (value: unknown): CardPart => ({ type: 'json', text: JSON.stringify(value ?? null, null, 2) })

function partsOfBlocks(blocks: unknown, textType: 'text' | 'system' | 'output'): CardPart[] {
  return (isList(blocks) ? (blocks as Block[]) : []).flatMap((block): CardPart[] => {
    if (block.type === 'text') return [{ type: textType, text: block.text }]
    if (block.type === 'reasoning') return [{ type: 'reasoning', text: block.text }]
    if (block.type === 'tool-result') return partsOfBlocks(block.content, textType)
    if (block.type === 'image' || block.type === 'file') return [{ type: block.type, attachment: block.attachment }]
    const change = toolChangeOf(block)
    if (change) return [{ type: textType, text: change }]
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
