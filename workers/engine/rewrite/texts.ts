// The one walk over every copy of a text: messages, queue entries, titles, tool records, metadata and streams.
import type { Block } from '../api/messages.ts'
import { type Entry, markChanged } from '../format/events.ts'
import { blockFromDeltas, partsByBlock, rewriteDeltas, type StreamPart, streamOf } from '../format/stream.ts'
import { isJson, isList, isObject, type JsonObject } from '../json.ts'

/** `key` names the field that holds the text, where a tool or a plugin chose that name. */
export type TextMapping = (text: string, entry: Entry, key?: string) => string
/** Maps what is not text: ids and keywords with their `key`, keys themselves, and numbers in free-form values. */
export type NameMapping = (name: string, key?: string) => string

interface Mappings {
  text: (text: string, key?: string) => string
  name?: NameMapping
}

/** Names and ids that hold the log together. */
const STRUCTURAL_KEYS = new Set(
  `type kind role id callId toolCallId rootCallId parentCallId subCallId compactionId sourceCommandId commandId retryId
  attachmentId mediaType blockType target outcome form plugin mode policy preset status provider model code`.split(
    /\s+/,
  ),
)
/** Values that a tool, a provider or a plugin shaped, where a key means nothing to DSH. */
const FREE_FORM_KEYS = new Set(['meta', 'arguments', 'replayState', 'body'])
const DELTA_KEYS = new Set(['texts', 'args', 'argumentsDelta'])
const WHOLE_NUMBER = /^-?(0|[1-9]\d*)$/
const JSON_LITERAL = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

/** Maps the strings inside a JSON text as they read, not as they are escaped, so that it stays JSON. */
export function mapJsonText(json: string, map: Mappings['text'], mapNumber?: NameMapping) {
  if (!isJson(json)) return map(json)
  let previous = { text: '', end: 0 }
  return json.replace(JSON_LITERAL, (literal, at: number) => {
    const isString = literal.startsWith('"')
    const text = isString ? (JSON.parse(literal) as string) : literal
    const key = json.slice(previous.end, at).trim() === ':' ? previous.text : undefined
    previous = { text, end: at + literal.length }
    const mapped = isString ? map(text, key) : (mapNumber?.(text, key) ?? text)
    if (mapped === text) return literal
    return !isString && WHOLE_NUMBER.test(mapped) ? mapped : JSON.stringify(mapped)
  })
}

function mapFreeForm(value: unknown, map: Mappings, key?: string): unknown {
  if (typeof value === 'string') return map.text(value, key)
  if (typeof value === 'number' && map.name) {
    const mapped = map.name(String(value), key)
    return mapped === String(value) ? value : WHOLE_NUMBER.test(mapped) ? Number(mapped) : mapped
  }
  if (isList(value)) return value.map((member) => mapFreeForm(member, map, key))
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [map.text(key), mapFreeForm(member, map, key)]),
  )
}

function mapStructured(value: object, map: Mappings) {
  const holder = value as JsonObject
  const isDelta = typeof holder.type === 'string' && /-(delta|chunks)$/.test(holder.type)
  for (const [key, member] of Object.entries(holder)) {
    if (isDelta && (key === 'text' || DELTA_KEYS.has(key))) continue
    if (typeof member === 'string') {
      if (key === 'arguments') holder[key] = mapJsonText(member, map.text, map.name)
      else if (!STRUCTURAL_KEYS.has(key) && !(key === 'reason' && 'header' in holder))
        holder[key] = map.text(member, key)
      else if (map.name) holder[key] = map.name(member, key)
    } else if (FREE_FORM_KEYS.has(key)) holder[key] = mapFreeForm(member, map)
    else if (typeof member === 'object' && member) mapStructured(member, map)

    const mappedKey = isList(value) ? key : (map.name?.(key) ?? key)
    if (mappedKey === key) continue
    holder[mappedKey] = holder[key]
    Reflect.deleteProperty(holder, key)
  }
}

/** The stream of each request, whether or not it led to a reply. */
function streamsOf(entries: Entry[]): StreamPart[][] {
  const streams: StreamPart[][] = [[]]
  for (const entry of entries) {
    if (entry.kind === 'chunk') streams.at(-1)?.push(...streamOf(entry))
    const isReply = entry.kind === 'assistant/message' || entry.kind === 'assistant/attempt'
    if (isReply && entry.data.stream) streams.push(streamOf(entry))
    const isOver = entry.kind === 'chunk' ? entry.data.chunk?.type === 'finish' : entry.kind.startsWith('llm/')
    if (isReply || isOver || entry.kind === 'step/end') streams.push([])
  }
  return streams
}

/** The streamed blocks of a segment, each joined from its deltas. */
export function* streamedBlocks(entries: Entry[]): Generator<[Block, StreamPart[]]> {
  for (const parts of streamsOf(entries).flatMap(partsByBlock)) {
    const block = blockFromDeltas(parts)
    if (block) yield [block, parts]
  }
}

/**
 * Passes every text of a segment through `map`, in place. A text that deltas cut apart is mapped whole.
 * Equal texts must map alike, or the copies stop agreeing.
 */
export function mapTexts(entries: Entry[], map: TextMapping, mapName?: NameMapping) {
  function mapIn(entry: Entry): Mappings {
    function noted(text: string, mapped: string) {
      if (mapped !== text) markChanged(entry)
      return mapped
    }
    return {
      text: (text, key) => noted(text, map(text, entry, key)),
      name: mapName && ((name, key) => noted(name, mapName(name, key))),
    }
  }
  for (const [block, parts] of streamedBlocks(entries)) {
    const holder = parts[0]?.holder as Entry
    const mapText = (text: string, key?: string) => map(text, holder, key)
    const text = block.type === 'tool-call' ? block.arguments : 'text' in block ? block.text : ''
    const mapped = block.type === 'tool-call' ? mapJsonText(text, mapText, mapName) : mapText(text)
    if (mapped !== text) rewriteDeltas(parts, mapped)
  }
  for (const entry of entries) {
    if (entry.kind === 'chunk' && !entry.data.chunk) continue
    if (entry.kind === 'other' && entry.rest) entry.data = mapFreeForm(entry.data, mapIn(entry)) as JsonObject
    else mapStructured(entry.data, mapIn(entry))
  }
  return entries
}
