// Takes out of the chosen events what the user switched off, and the copies that only a provider reads.
import type { ShareOptions } from '../api/share.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Block, type Entry, markChanged, messageOf, type Reply, textBlock } from '../format/events.ts'
import type { Transform } from '../rewrite/rewriter.ts'
import type { JsonObject } from '../rows/json.ts'

const OUTPUT_NOTE = '[The output was left out.]'
/** Context that DSH sends in the user's role, and that belongs to the system prompt all the same. */
const INSTRUCTION_SOURCES = new Set<unknown>([
  '@deepseek-ai/dsh-system-prompt',
  'runtime-context',
  'agent-instructions',
  'skill-catalog',
])
const TOOL_REPORT_SOURCES = new Set<unknown>([
  'subagent-report',
  'subagent-settled',
  'tool-jobs',
  'tools-code-mode',
  'tools-ptc',
  'ptc-mode',
])

const isReasoning = ({ type }: Block) => type === 'reasoning'

function trimReply(reply: Reply, { reasoning }: ShareOptions) {
  const { data } = reply
  if (data.stream) data.stream = []
  else Object.assign(reply, { sources: [], cites: [] })
  // Both describe the request as it was before masking.
  delete data.usage
  delete data.message.source.replayState
  if (!reasoning) data.message.content = data.message.content.filter((block) => !isReasoning(block))
}

/** False if nothing of the entry is to stay. */
function trim(entry: Entry, options: ShareOptions, dialect: Dialect) {
  const { systemPrompt, toolOutput } = options
  switch (entry.kind) {
    case 'assistant/message':
      trimReply(entry, options)
      break
    case 'user/message': {
      const { source } = entry.data
      const from = source.plugin ?? source.kind
      delete source.clientTimeZone
      if (INSTRUCTION_SOURCES.has(from)) return systemPrompt
      return toolOutput || !TOOL_REPORT_SOURCES.has(from)
    }
    case 'tool/result':
      if (toolOutput) break
      dialect.outputOf(entry.data.message).content = [textBlock(OUTPUT_NOTE)]
      delete entry.data.meta
      break
    case 'sub-call/start':
    case 'sub-call/end':
      return toolOutput
    case 'compaction/summary':
      for (const copy of ['rawOutput', 'llmStreamCall']) Reflect.deleteProperty(entry.data, copy)
      break
    case 'request/header':
      if (!systemPrompt) for (const key of ['system', 'tools']) Reflect.deleteProperty(entry.data.header, key)
      break
    case 'system/message':
      if (!systemPrompt) entry.data.message.content = []
      break
    case 'developer/message':
      return systemPrompt
    case 'other':
      if (!systemPrompt && entry.type === 'subagent/descriptor') delete (entry.data satisfies JsonObject).persona
      break
    default:
  }
  return true
}

export const trimmed = (options: ShareOptions, dialect: Dialect): Transform => ({
  segment: (entries) =>
    entries.filter((entry) => {
      // Written anew from what was read, a row cannot keep a repeated key that hid a text from the walk.
      markChanged(entry)
      if (messageOf(entry)) entry.rest = undefined
      return trim(entry, options, dialect)
    }),
})
