// A masked log as the list of things that a reader sees. The page and the Markdown are both written from it.
import type { Attachment } from '../../api/types.ts'
import { previewOfBlocks } from '../../cards/card-text.ts'
import { attachmentsOf } from '../../format/attachments.ts'
import type { Dialect } from '../../format/dialect.ts'
import { type Block, type CallBlock, type Entry, isPrompt } from '../../format/events.ts'
import { isList, isObject } from '../../rows/json.ts'

const HINT_CHARS = 120
const TITLE_CHARS = 80

export interface ToolItem {
  kind: 'tool'
  name: string
  /** Its most telling argument, on one line. */
  hint: string
  arguments: string
  output: string
  isError: boolean
}

export type TextItem =
  | { kind: 'turn'; turn: number }
  | { kind: 'user' | 'assistant' | 'reasoning' | 'system' | 'context' | 'summary' | 'failure'; text: string }
  | ToolItem

type Item = TextItem | { kind: 'attachment'; attachment: Attachment }

export interface Facts {
  title: string
  model: string
  time: number
  turns: number
}

function textOf(blocks: Block[]): string {
  const texts = blocks.map((block) =>
    'text' in block ? block.text : 'attachment' in block ? '' : JSON.stringify(block),
  )
  return texts.filter(Boolean).join('\n\n')
}

const attachmentItems = (blocks: Block[]) =>
  attachmentsOf(blocks).map((attachment): Item => ({ kind: 'attachment', attachment }))

/** Cuts between words, so that no half of a placeholder is left. */
const clip = (text: string, length: number) =>
  text.length > length
    ? `${text
        .slice(0, length)
        .replace(/\[[\w-]*$/, '')
        .toWellFormed()}…`
    : text

function toolItem(name: string, values: unknown, output: Block[], isError = false): ToolItem {
  const fields = isObject(values) ? Object.entries(values) : [['arguments', values] as const]
  const lines = fields.map(([key, value]) => {
    const text =
      typeof value === 'string' ? value : JSON.stringify(value, null, isList(value) && !value.some(isObject) ? 0 : 2)
    return `${key}:${text.includes('\n') ? '\n' : ' '}${text}`
  })
  const first = fields.map(([, value]) => value).find((value) => typeof value === 'string') ?? ''
  const hint = clip(first.slice(0, 2 * HINT_CHARS).replace(/\s+/g, ' '), HINT_CHARS)
  return { kind: 'tool', name, hint, arguments: lines.join('\n'), output: textOf(output), isError }
}

export class Transcript {
  readonly facts: Facts = { title: '', model: '', time: 0, turns: 0 }
  readonly #dialect: Dialect
  readonly #calls = new Map<string, CallBlock>()
  #system = ''

  constructor(dialect: Dialect) {
    this.#dialect = dialect
  }

  itemsOf(entry: Entry): Item[] {
    const { facts } = this
    switch (entry.kind) {
      case 'turn/start':
        facts.time ||= entry.time
        return [{ kind: 'turn', turn: (facts.turns = entry.data.turn) }]
      case 'turn/end': {
        const { error } = entry.data.reason as { error?: { message?: unknown } }
        return typeof error?.message === 'string' ? [{ kind: 'failure', text: error.message }] : []
      }
      case 'session/title':
        facts.title = entry.data.title
        return []
      case 'request/header':
        return this.#systemPrompt(entry.data.header.system ?? this.#system)
      case 'system/message':
        return this.#systemPrompt(textOf(entry.data.message.content))
      case 'user/message': {
        const { content, source } = entry.data
        if (isPrompt(entry)) facts.title ||= clip(previewOfBlocks(content), TITLE_CHARS)
        const kind = isPrompt(entry) ? 'user' : this.#dialect.isCheckpoint(source) ? 'summary' : 'context'
        const text = textOf(content)
        return [...(text ? [{ kind, text } as const] : []), ...attachmentItems(content)]
      }
      case 'assistant/message':
        facts.model = entry.data.message.source.model ?? ''
        return entry.data.message.content.flatMap((block) => this.#said(block))
      case 'tool/result': {
        const { toolCallId, content, isError } = this.#dialect.outputOf(entry.data.message)
        const { name = '', arguments: values = '{}' } = this.#calls.get(toolCallId) ?? {}
        this.#calls.delete(toolCallId)
        return [toolItem(name, JSON.parse(values || '{}'), content, isError), ...attachmentItems(content)]
      }
      case 'sub-call/end': {
        const { name, arguments: values, content, isError } = entry.data
        return [toolItem(name, values, content, isError), ...attachmentItems(content)]
      }
      default:
        return []
    }
  }

  #said(block: Block): Item[] {
    if (block.type === 'tool-call') {
      this.#calls.set(block.id, block)
      return []
    }
    const text = textOf([block])
    return text.trim()
      ? [{ kind: block.type === 'reasoning' ? 'reasoning' : 'assistant', text }]
      : attachmentItems([block])
  }

  #systemPrompt(text: string): Item[] {
    const isNew = text !== '' && text !== this.#system
    this.#system = text
    return isNew ? [{ kind: 'system', text }] : []
  }
}
