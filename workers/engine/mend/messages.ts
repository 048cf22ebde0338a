// Gives every message the role, source and content that its event and its format version call for.
import type { Block, Message, Source } from '../api/messages.ts'
import { blocks } from '../format/content-shapes.ts'
import type { Entry, EntryOf } from '../format/events.ts'
import { anything, type Mending, object } from '../format/shape.ts'
import { closedSource, hasKind } from '../format/source-shapes.ts'
import { isList, isName, isObject, type JsonObject } from '../json.ts'
import type { Context } from './context.ts'
import { fitToRole } from './sendable.ts'

/** The plugin name on a message whose author is not known. */
export const UNKNOWN_AUTHOR = 'unknown-author'

const MESSAGE = object({ id: anything, role: anything, content: blocks, source: anything })

interface Job {
  entry: Entry
  context: Context
  mending: Mending
}

function mendSource(stored: unknown, { entry, context, mending }: Job): Source {
  const { dialect } = context
  if (!hasKind(stored)) {
    context.fixed('message-shape', entry, { field: 'source' }, stored)
    return dialect.pluginSource(UNKNOWN_AUTHOR)
  }
  const source = stored as Source
  if (!dialect.admitsSource(source)) {
    const { kind, plugin, ...fields } = source
    context.fixed('old-spelling', entry)
    return dialect.pluginSource(isName(plugin) ? plugin : UNKNOWN_AUTHOR, fields)
  }
  if (!dialect.closed || closedSource(source, mending)) return source
  context.fixed('source-kind', entry, { kind: source.kind }, source)
  return dialect.pluginSource(
    source.kind === 'plugin' ? UNKNOWN_AUTHOR : source.kind.replace(/^compact$/, 'compaction'),
  )
}

function mendReplySource(stored: unknown, job: Job): Source {
  const { entry, context } = job
  const source = isObject(stored) ? stored : {}
  const { provider, model } = source
  const route = {
    provider: isName(provider) ? provider : context.route.provider,
    model: isName(model) ? model : context.route.model,
  }
  if (source.kind !== 'model' || provider !== route.provider || model !== route.model) {
    context.fixed('message-shape', entry, { field: 'source' }, stored)
    Object.assign(source, { kind: 'model', ...route })
  }
  context.route = route
  return mendSource(source, job)
}

function mendSystemSource(stored: unknown, { entry, context, mending }: Job): Source {
  const { systemSource } = context.dialect
  const isRight =
    hasKind(stored) && stored.kind === systemSource.kind && (!systemSource.plugin || closedSource(stored, mending))
  if (!isRight) context.fixed('old-spelling', entry, {}, stored)
  return isRight ? stored : { ...systemSource }
}

/** A missing id is left empty: a copy of the message may still have it. */
function mendMessage(stored: object, role: string, job: Job, sourceOf = mendSource) {
  const { entry, context, mending } = job
  const message = stored as JsonObject
  if (!isName(message.id)) {
    context.fixed('message-id', entry)
    message.id = ''
  }
  if (message.role !== role) {
    context.fixed('message-shape', entry, { field: 'role' }, message.role)
    message.role = role
  }
  message.source = sourceOf(message.source, job)
  if (!MESSAGE(message, mending)) return false
  message.content = mendBlocks((stored as Message).content, role, job)
  return true
}

function mendBlocks(content: Block[], role: string, { entry, context }: Job) {
  const fitting = fitToRole(content, role)
  if (fitting === content) return content
  const { type } = content.find((block) => !fitting.includes(block)) as Block
  // DSH's own check of a log refuses these. It lets any other pass.
  const isRefused =
    type === 'tool-result' ? context.dialect.refusesStrayResults : /^tool-(addition|removal)$/.test(type)
  if (isRefused) context.fixed('message-shape', entry, { field: 'content' })
  else context.fixedContent('misplaced-block', entry, { block: type })
  return fitting
}

/** Reads a tool's answer in either spelling, and writes it again unless it is already in this version's. */
function mendToolMessage(entry: EntryOf<'tool/result'>, job: Job) {
  const { context, mending } = job
  const { dialect } = context
  const stored = entry.data.message as unknown as JsonObject
  const content = blocks(stored.content, mending) as Block[] | undefined
  if (!content) return false
  const [first] = content
  const wrapper = content.length === 1 && first?.type === 'tool-result' ? first : undefined
  const holder: { toolCallId?: unknown; isError?: unknown } = wrapper ?? stored
  const source = isObject(stored.source) ? stored.source : {}
  const toolCallId = [source.callId, holder.toolCallId].find(isName) ?? ''
  const isError = entry.data.error ? true : holder.isError === true || (holder.isError === false ? false : undefined)
  const given = wrapper?.content ?? content
  const isUnwrapped = given.every(({ type }) => type !== 'tool-result')
  const fitting = isUnwrapped ? mendBlocks(given, 'tool', job) : fitToRole(given, 'tool')
  const output = {
    toolCallId,
    content: fitting,
    ...(isError !== undefined && { isError }),
  }
  const id = isName(stored.id) ? stored.id : ''
  const right = dialect.toolMessage(id, output)

  const isRightSpelling =
    isList(stored.content) && (right.role === 'tool' ? !content.some(({ type }) => type === 'tool-result') : wrapper)
  if (!id) context.fixed('message-id', entry)
  else if (!isRightSpelling || stored.role !== right.role) context.fixed('old-spelling', entry)
  else if (source.kind !== 'tool' || source.callId !== toolCallId || holder.toolCallId !== toolCallId) {
    context.fixed('message-shape', entry, { field: 'callId' }, { source, toolCallId: holder.toolCallId })
  } else if (holder.isError !== isError) context.fixed('invalid-field', entry, { field: 'isError' })
  else if (fitting === given || !isUnwrapped)
    return Boolean(!dialect.closed || (closedSource(source, mending) && MESSAGE(stored, mending)))
  entry.data.message = right
  return true
}

/** DSH takes a title request only as its own plugin writes it: one message with one text. */
function mendTitleRequest(entry: EntryOf<'session/title-llm-request'>, context: Context) {
  const [message, ...others] = entry.data.messages
  if (!message || others.length || message.content.length !== 1 || message.content[0]?.type !== 'text') return false
  const { kind, plugin } = context.dialect.pluginSource('dsh-session-title-llm')
  message.id ||= context.makeId('message', entry)
  return message.source.kind === kind && (plugin === undefined || message.source.plugin === plugin)
}

/** False if the entry's message is beyond mending. */
export function mendMessages(entry: Entry, context: Context, mending: Mending): boolean {
  const job = { entry, context, mending }
  const mendAll = (messages: Message[]) => {
    const kept = messages.filter((message) => mendMessage(message, 'user', job))
    if (kept.length < messages.length) context.fixed('message-shape', entry, { field: 'content' }, messages)
    return kept
  }
  switch (entry.kind) {
    case 'user/message':
      return mendMessage(entry.data, 'user', job)
    case 'assistant/message':
      return mendMessage(entry.data.message, 'assistant', job, mendReplySource)
    case 'system/message':
      // Even the open formats admit no other field here.
      return mendMessage(
        entry.data.message,
        'system',
        { ...job, mending: { ...mending, closed: true } },
        mendSystemSource,
      )
    case 'developer/message':
      return mendMessage(entry.data.message, 'developer', job)
    case 'tool/result':
      return mendToolMessage(entry, job)
    case 'agent/inbox/spliced':
      entry.data.inserted = mendAll(entry.data.inserted)
      return true
    case 'session/title-llm-request':
      entry.data.messages = mendAll(entry.data.messages)
      return mendTitleRequest(entry, context)
    case 'request/header': {
      const { provider, model } = entry.data.header.config
      context.route = { provider, model }
      return true
    }
    default:
      return true
  }
}
