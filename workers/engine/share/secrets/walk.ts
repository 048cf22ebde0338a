// The detector and the masker, applied to all that a log's entries hold.
import { type Block, type Entry, isCall, markChanged, messageOf } from '../../format/events.ts'
import { mapTexts, type NameMapping } from '../../rewrite/texts.ts'
import { findAnswers } from './answers.ts'
import type { Detector } from './detector.ts'
import type { Masker } from './masker.ts'

const LONG_TEXT_CHARS = 200

/** A step holds most of its texts more than once. */
function oncePerText(map: NameMapping): NameMapping {
  const mapped = new Map<string, string>()
  return (text, key) => {
    if (text.length < LONG_TEXT_CHARS) return map(text, key)
    if (!mapped.has(text)) mapped.set(text, map(text, key))
    return mapped.get(text) ?? text
  }
}

/** Changes nothing. A `masker` only notes what it would mask. */
export function scanEntries(entries: Entry[], detector: Detector, masker?: Masker) {
  const scanning = (mask?: NameMapping) =>
    oncePerText((text, key) => {
      detector.scan(text, key)
      mask?.(text, key)
      return text
    })
  const scanText = scanning(masker?.mask)
  mapTexts(entries, (text, _entry, key) => scanText(text, key), scanning(masker?.maskName))
  scanCalls(entries, detector)
}

const outputOf = (blocks: Block[]): string =>
  blocks
    .map((block) => (block.type === 'tool-result' ? outputOf(block.content) : 'text' in block ? block.text : ''))
    .join('\n')

/** What no single text shows: which name each list of arguments has, and what each output answers. */
function scanCalls(entries: Entry[], detector: Detector) {
  const commands = new Map<string | undefined, string>()
  for (const entry of entries) {
    const { content = [], source } = messageOf(entry) ?? {}
    for (const call of content.filter(isCall)) {
      detector.scanLists(call.arguments)
      commands.set(call.id, call.arguments)
    }
    if (entry.kind === 'tool/result') findAnswers(commands.get(source?.callId) ?? '', outputOf(content), detector.add)
    if (entry.kind === 'sub-call/end')
      findAnswers(JSON.stringify(entry.data.arguments), outputOf(entry.data.content), detector.add)
  }
}

export function maskEntries(entries: Entry[], masker: Masker) {
  for (const entry of entries) {
    if (entry.kind !== 'session/title') continue
    entry.data.title = masker.maskCutEnd(entry.data.title)
    markChanged(entry)
  }
  const mask = oncePerText(masker.mask)
  return mapTexts(entries, (text, _entry, key) => mask(text, key), masker.maskName)
}
