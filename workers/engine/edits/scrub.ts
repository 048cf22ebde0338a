// Takes a find and replace to every copy of every text, and leaves alone the names that DSH acts on.
import { keyOf, type Scrub, substitute, type Substitution } from '../api/edits.ts'
import { isBlank } from '../api/messages.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, messageOf } from '../format/events.ts'
import { mapJsonText, mapTexts } from '../rewrite/texts.ts'
import { contentOf } from './content.ts'

const PROMPT_SETTINGS = /^(request|system|developer)\//
/** Their only free text is the message of a failure. */
const SETTINGS = /^(llm\/retry|turn\/|step\/)/
export const PROSE_KEYS = /^(content|text|message|objective|prompt|description|subject|label|note|stderrSummary)$/
/** No setting holds so long a mix of letters and digits by chance. */
export const DISTINCT = /^(?=.*\d)(?=.*[a-z]).{8}/i
export const EMPTIED = '[removed]'

/** Fewer digits would change every count and line number in a tool's records. */
const reachesNumbers = ({ find }: Substitution) => /^\d{4,}$/.test(find)

export function substituteInJson(substitution: Substitution) {
  const replaceIn = substitute(substitution)
  return (json: string) => mapJsonText(json, replaceIn, reachesNumbers(substitution) ? replaceIn : undefined)
}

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
      const note = (text: string) => (texts.push(text), text)
      mapJsonText(other.data.arguments, note, note)
    }
    return texts
  }
  const isSaid = (['user', 'injected', 'compaction', 'assistant'] as const).some(has)
  return [
    ...(isSaid ? contentOf(message.content).texts : []),
    ...(has('reasoning') ? contentOf(message.content, 'reasoning').texts : []),
  ]
}

/** In a record of unknown shape, a single word may be a setting or an id. */
const mayBeSetting = (text: string, key = '') => /^[!-~]*$/.test(text) && !PROSE_KEYS.test(key)

export function scrubber(scrub: Scrub, dialect: Dialect) {
  const replaceIn = substitute(scrub)
  const spared = new Set(scrub.spared)
  const isDistinct = DISTINCT.test(scrub.find)
  function isInReach(text: string, { kind }: Entry, key?: string) {
    if (SETTINGS.test(kind)) return key === 'message'
    return kind !== 'other' || isDistinct || !mayBeSetting(text, key)
  }
  return (segment: Entry[]) => {
    const entries = segment.filter(({ kind }) => !PROMPT_SETTINGS.test(kind))
    const untouchable = (entry: Entry) =>
      entry.kind === 'chunk'
        ? []
        : [...namesIn(entry), ...(spared.size ? sparedIn(entry, segment, spared, dialect) : [])]
    let kept: Set<unknown> | undefined
    function replace(text: string) {
      const replaced = replaceIn(text)
      if (replaced === text || (kept ??= new Set(entries.flatMap(untouchable))).has(text)) return text
      return isBlank(replaced) ? EMPTIED : replaced
    }
    const inNumber = (name: string, key = '') => (/^-?[\d.]+$/.test(name) && !/id$/i.test(key) ? replace(name) : name)
    mapTexts(
      entries,
      (text, entry, key) => (isInReach(text, entry, key) ? replace(text) : text),
      reachesNumbers(scrub) ? inNumber : undefined,
    )
    return segment
  }
}
