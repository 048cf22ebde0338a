// Carries a find and replace through every copy of every text, and leaves alone the names that DSH acts on.
import { isBlank, keyOf, type Scrub, substitute } from '../api/edits.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, messageOf } from '../format/events.ts'
import { mapJsonText, mapTexts } from '../rewrite/texts.ts'
import { contentOf } from './content.ts'

const SETTINGS = /^(request\/|system\/|developer\/|llm\/retry|turn\/|step\/)/
const EMPTIED = '[removed]'

function namesIn(entry: Entry): unknown[] {
  const messages = entry.kind === 'agent/inbox/spliced' ? entry.data.inserted : [messageOf(entry)]
  const sources = messages.flatMap((message) => Object.entries(message?.source ?? {}))
  const calls = messages.flatMap((message) => message?.content.filter((block) => block.type === 'tool-call') ?? [])
  return [
    ...sources.filter(([key]) => key !== 'summary').map(([, value]) => value),
    ...calls.map(({ name }) => name),
    'name' in entry.data && entry.data.name,
  ]
}

function sparedIn(entry: Entry, segment: Entry[], spared: Set<string>, dialect: Dialect): string[] {
  const message = messageOf(entry)
  if (!message) return []
  const has = (kind: Parameters<typeof keyOf>[0]['kind']) => spared.has(keyOf({ kind, messageId: message.id }))
  if (entry.kind === 'tool/result' && has('tool')) {
    const { content, toolCallId } = dialect.outputOf(message)
    const { texts } = contentOf(content)
    for (const other of segment) {
      if (other.kind !== 'tool/call' || other.data.callId !== toolCallId) continue
      mapJsonText(other.data.arguments, (text) => (texts.push(text), text))
    }
    return texts
  }
  const isSaid = (['user', 'injected', 'compaction', 'assistant'] as const).some(has)
  return [
    ...(isSaid ? contentOf(message.content).texts : []),
    ...(has('reasoning') ? contentOf(message.content, 'reasoning').texts : []),
  ]
}

export function scrubber(scrub: Scrub, dialect: Dialect) {
  const replaceIn = substitute(scrub)
  const spared = new Set(scrub.spared)
  return (segment: Entry[]) => {
    const entries = segment.filter(({ kind }) => !SETTINGS.test(kind) || kind === 'step/end' || kind === 'llm/retry')
    const untouchable = (entry: Entry) =>
      entry.kind === 'chunk'
        ? []
        : [...namesIn(entry), ...(spared.size ? sparedIn(entry, segment, spared, dialect) : [])]
    let kept: Set<unknown> | undefined
    mapTexts(entries, (text, entry) => {
      const replaced = replaceIn(text)
      if (replaced === text || SETTINGS.test(entry.kind)) return text
      // In a record of unknown shape, a single word may be a setting.
      if (entry.kind === 'other' && !/\s/.test(text)) return text
      if ((kept ??= new Set(entries.flatMap(untouchable))).has(text)) return text
      return isBlank(replaced) ? EMPTIED : replaced
    })
  }
}
