// A masked log as the list of things that a reader sees. The page and the Markdown are both written from it.
import { type CallPart, describeCall, parseArguments } from '../../api/call-view.ts'
import type { Block, CallBlock } from '../../api/messages.ts'
import type { Attachment } from '../../api/types.ts'
import { attachmentsOf } from '../../format/attachments.ts'
import type { Dialect } from '../../format/dialect.ts'
import { type Entry, isPrompt } from '../../format/events.ts'
import { isObject } from '../../json.ts'
import { REASONING_NOTE } from '../trim.ts'
import { Records } from './records.ts'

const HINT_CHARS = 120

export interface ToolItem {
  kind: 'tool'
  name: string
  /** Its most telling argument, on one line. */
  hint: string
  blocks: CallPart[]
  isError: boolean
}

export type TextItem =
  | { kind: 'turn'; turn: number }
  | { kind: 'subagent'; number: number }
  | { kind: 'user' | 'assistant' | 'reasoning' | 'system' | 'context' | 'summary' | 'failure'; text: string }
  /** Only a file that embeds the log has these. */
  | { kind: 'tools' | 'records'; text: string }
  | ToolItem

export type Item = TextItem | { kind: 'attachment'; attachment: Attachment }

export interface Facts {
  title: string
  model: string
  time: number
  turns: number
}

function textOf(blocks: Block[]): string {
  const texts = blocks.map((block) => ('text' in block ? block.text : ''))
  return texts.filter(Boolean).join('\n\n')
}

const attachmentItems = (blocks: Block[]) =>
  attachmentsOf(blocks).map((attachment): Item => ({ kind: 'attachment', attachment }))

/** Cuts between words, so that no half of a placeholder is left. */
export const clip = (text: string, length: number) =>
  text.length > length
    ? `${text
        .slice(0, length)
        .replace(/\[[\w-]*$/, '')
        .toWellFormed()}…`
    : text

function toolItem(name: string, values: unknown, content: Block[], isError = false): ToolItem {
  const blocks = describeCall({ name, arguments: values, output: textOf(content), isError })
  const paths = blocks.flatMap((block) => ('path' in block ? block.path : []))
  const texts = (isObject(values) ? Object.values(values) : [values]).filter((value) => typeof value === 'string')
  const first = paths.join(', ') || (blocks.find((block) => block.kind === 'terminal')?.command ?? texts[0] ?? '')
  const hint = clip(first.slice(0, 2 * HINT_CHARS).replace(/\s+/g, ' '), HINT_CHARS)
  return { kind: 'tool', name, hint, blocks, isError }
}

export class Transcript {
  readonly facts: Facts = { title: '', model: '', time: 0, turns: 0 }
  readonly #dialect: Dialect
  readonly #calls = new Map<string, CallBlock>()
  readonly #records = new Records()
  #system = ''
  #tools = ''

  constructor(dialect: Dialect) {
    this.#dialect = dialect
  }

  itemsOf(entry: Entry): Item[] {
    const items = [...(entry.kind === 'turn/start' ? this.rest() : []), ...this.#conversationOf(entry)]
    const shown = items.flatMap((item) => ('text' in item ? item.text : []))
    this.#records.add(this.#unshownOf(entry), shown)
    return items
  }

  /** What the log holds beside the conversation, since the last turn began. */
  rest(): Item[] {
    const text = this.#records.take()
    return text ? [{ kind: 'records', text }] : []
  }

  #unshownOf(entry: Entry): unknown {
    switch (entry.kind) {
      case 'request/header':
        return { ...entry.data, header: entry.data.header.config }
      case 'system/message':
      case 'assistant/message':
        return { source: entry.data.message.source }
      case 'tool/result':
        return { error: entry.data.error }
      case 'tool/call': {
        const call = this.#calls.get(entry.data.callId)
        return call?.arguments === entry.data.arguments && call.name === entry.data.name ? undefined : entry.data
      }
      // The mender gives every start its end, with the same arguments.
      case 'sub-call/start':
      case 'sub-call/end':
        return undefined
      default:
        return entry.data
    }
  }

  #conversationOf(entry: Entry): Item[] {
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
        return [
          ...this.#systemPrompt(entry.data.header.system ?? this.#system),
          ...this.#toolsOf(entry.data.header.tools),
        ]
      case 'developer/message': {
        const text = textOf(entry.data.message.content)
        return text ? [{ kind: 'system', text }] : []
      }
      case 'system/message':
        return this.#systemPrompt(textOf(entry.data.message.content))
      case 'user/message': {
        const { content, source } = entry.data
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
        return [toolItem(name, parseArguments(values), content, isError), ...attachmentItems(content)]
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
    if (block.type === 'reasoning' && text === REASONING_NOTE) return []
    return text.trim()
      ? [{ kind: block.type === 'reasoning' ? 'reasoning' : 'assistant', text }]
      : attachmentItems([block])
  }

  #toolsOf(tools: unknown[] = []): Item[] {
    const described = tools.map((tool) => {
      if (!isObject(tool)) return String(tool)
      const { name, description, ...rest } = tool
      return `${String(name)}: ${String(description)}\n${JSON.stringify(rest)}`
    })
    const [before, text] = [this.#tools, (this.#tools = described.join('\n\n'))]
    return text && text !== before ? [{ kind: 'tools', text }] : []
  }

  #systemPrompt(text: string): Item[] {
    const isNew = text !== '' && text !== this.#system
    this.#system = text
    return isNew ? [{ kind: 'system', text }] : []
  }
}
