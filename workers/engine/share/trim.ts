// Takes out of the chosen events what the user switched off.
import type { Block, Message } from '../api/messages.ts'
import type { ShareOptions } from '../api/share.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, textBlock } from '../format/events.ts'
import type { JsonObject } from '../json.ts'
import type { Transform } from '../rewrite/rewriter.ts'

const OUTPUT_NOTE = '[The output was left out.]'
export const REASONING_NOTE = '[The reasoning was left out.]'

const sourcesNeeding = (needs: (keyof ShareOptions)[] | undefined, names: string) =>
  names.split(/\s+/).map((name) => [name, needs] as const)
/** DSH sends much in the user's role. Each kind goes along only with the parts that it belongs to. */
const NEEDS = new Map<unknown, (keyof ShareOptions)[] | undefined>([
  ...sourcesNeeding(
    [],
    'user user-question-reply goal schedule webhook coordinator agent-message team-message dsh-message-forge plugin:dsh-message-forge',
  ),
  ...sourcesNeeding(
    ['systemPrompt'],
    '@deepseek-ai/dsh-system-prompt runtime-context agent-instructions skill-catalog',
  ),
  ...sourcesNeeding(['toolOutput'], 'subagent-report subagent-settled tool-jobs tools-code-mode tools-ptc ptc-mode'),
])
const OF_ANY_OTHER: (keyof ShareOptions)[] = ['systemPrompt', 'toolOutput']
/** It says little but the sender's time zone. */
const CLOCK = 'time-context'

/** A provider in thinking mode rejects a reply that comes back without its reasoning, so a note takes its place. */
function dropReasoning(message: Message) {
  const said = message.content.filter(({ type }) => type !== 'reasoning')
  if (said.length === message.content.length) return
  const note: Block = { type: 'reasoning', text: REASONING_NOTE }
  message.content = said.length ? [note, ...said] : [textBlock(REASONING_NOTE)]
}

/** False if nothing of the entry is to stay. */
function trim(entry: Entry, options: ShareOptions, dialect: Dialect) {
  const { systemPrompt, toolOutput, reasoning } = options
  switch (entry.kind) {
    case 'assistant/message':
      if (!reasoning) dropReasoning(entry.data.message)
      break
    case 'user/message': {
      const { source } = entry.data
      const from = source.plugin ?? source.kind
      return (
        dialect.isCheckpoint(source) ||
        (from !== CLOCK && (NEEDS.get(from) ?? OF_ANY_OTHER).every((part) => options[part]))
      )
    }
    case 'tool/result':
      if (!toolOutput) dialect.outputOf(entry.data.message).content = [textBlock(OUTPUT_NOTE)]
      break
    case 'sub-call/start':
    case 'sub-call/end':
      return toolOutput
    case 'request/header':
      if (!systemPrompt) for (const key of ['system', 'tools']) Reflect.deleteProperty(entry.data.header, key)
      break
    case 'system/message':
      // Its source lists sections, which would point past the content.
      if (!systemPrompt) Object.assign(entry.data.message, { content: [], source: { ...dialect.systemSource } })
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
  segment: (entries) => entries.filter((entry) => trim(entry, options, dialect)),
})
