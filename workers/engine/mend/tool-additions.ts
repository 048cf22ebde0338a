// A developer message adds a tool by name, and cites the request header that defines it.
import type { Entry, EntryOf } from '../format/events.ts'
import { isList, isObject, type JsonObject } from '../json.ts'
import type { Context } from './context.ts'

const isComplete = (tool: unknown): tool is JsonObject =>
  isObject(tool) && typeof tool.description === 'string' && isObject(tool.parameters)

export class ToolAdditions {
  private readonly context: Context
  private readonly toolsOfHeader = new Map<number | undefined, unknown[]>()
  private latestHeader?: number

  constructor(context: Context) {
    this.context = context
  }

  remember(entry: Entry) {
    if (entry.kind !== 'request/header') return
    const { tools } = entry.data.header as JsonObject
    const names = isList(tools) ? tools.filter(isComplete).map(({ name }) => name) : []
    this.toolsOfHeader.set(entry.seq, names)
    this.latestHeader = entry.seq
  }

  /** Call once its references are mapped. */
  mend(entry: EntryOf<'developer/message'>) {
    const { data } = entry
    const cited = this.toolsOfHeader.has(data.headerSeq) ? data.headerSeq : this.latestHeader
    const isAddition = ({ type }: { type: string }) => type === 'tool-addition'
    const isDefined = (block: object) => this.toolsOfHeader.get(cited)?.includes((block as JsonObject).toolName)
    const content = data.message.content.filter((block) => !isAddition(block) || isDefined(block))
    const headerSeq = content.some(isAddition) ? cited : undefined
    if (headerSeq === data.headerSeq && content.length === data.message.content.length) return
    this.context.fixed('wrong-references', entry)
    data.message.content = content
    if (headerSeq === undefined) delete data.headerSeq
    else data.headerSeq = headerSeq
  }
}
