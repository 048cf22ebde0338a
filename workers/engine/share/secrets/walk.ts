// The detector and the masker, applied to all that a log's entries hold.
import { type Entry, isCall, messageOf } from '../../format/events.ts'
import { mapJsonText, mapTexts, type NameMapping } from '../../rewrite/texts.ts'
import type { Scanner } from './detector.ts'
import type { Masker } from './masker.ts'

const LONG_TEXT_CHARS = 200
const SHORT_ARGUMENTS_CHARS = 2000
const ORIGIN_KEY = /^(?:command|cmd|(?:file_?)?(?:path|name))$/i
const WRITTEN_BY_MODEL_OR_TOOL = /^(?:assistant|tool|sub-call|chunk)/

/** A step holds most of its texts more than once. */
function oncePerText<Rest extends unknown[]>(map: (text: string, ...rest: Rest) => string) {
  const mapped = new Map<string, string>()
  return (text: string, ...rest: Rest) => {
    if (text.length < LONG_TEXT_CHARS) return map(text, ...rest)
    if (!mapped.has(text)) mapped.set(text, map(text, ...rest))
    return mapped.get(text) ?? text
  }
}

/** The command that a call runs, or the file that it reads or writes. */
function originOf(json: string) {
  let origin = ''
  mapJsonText(json, (text, key = '') => {
    if (ORIGIN_KEY.test(key)) origin += `${text.slice(0, SHORT_ARGUMENTS_CHARS)}\n`
    return text
  })
  return origin
}

/** For each entry that holds a call's arguments or its output. */
function originsOf(entries: Entry[], detector: Scanner) {
  const origins = new Map<Entry | string | undefined, string>()
  for (const entry of entries) {
    const { content = [], source } = messageOf(entry) ?? {}
    for (const call of content.filter(isCall)) {
      origins.set(call.id, originOf(call.arguments))
      if (call.arguments.length < SHORT_ARGUMENTS_CHARS && /[[{]/.test(call.arguments.slice(1)))
        detector.scanTogether(call.arguments)
      origins.set(entry, (origins.get(entry) ?? '') + (origins.get(call.id) ?? ''))
    }
    if (entry.kind === 'tool/result') origins.set(entry, origins.get(source?.callId) ?? '')
    if (entry.kind === 'sub-call/end') origins.set(entry, originOf(JSON.stringify(entry.data.arguments)))
  }
  return origins
}

/** Changes nothing. */
export function scanEntries(entries: Entry[], detector: Scanner) {
  const origins = originsOf(entries, detector)
  const scanText = oncePerText((text, entry: Entry, key?: string) => {
    if (key?.endsWith('Id') && !WRITTEN_BY_MODEL_OR_TOOL.test(entry.kind)) detector.addOwnId(text)
    else detector.scan(text, key, key === 'text' || key === 'content' ? origins.get(entry) : '')
    return text
  })
  const scanName: NameMapping = (name, key) => {
    if (/^-?\d+$/.test(name)) detector.scan(name, key)
    else if (key && /(?:^id|Id)$/.test(key)) detector.addOwnId(name)
    else if (name.length >= 16 || /\d/.test(name)) detector.scan(name)
    return name
  }
  mapTexts(entries, scanText, scanName)
}

export function maskEntries(entries: Entry[], masker: Masker) {
  const mask = oncePerText(masker.mask)
  return mapTexts(
    entries,
    (text, { kind }, key) => (kind === 'session/title' && key === 'title' ? masker.maskTitle(text) : mask(text, key)),
    masker.maskName,
  )
}
