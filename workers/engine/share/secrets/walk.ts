// The detector and the masker, applied to all that a log's entries hold.
import { type Entry, isCall, markChanged, messageOf } from '../../format/events.ts'
import { mapTexts, type NameMapping } from '../../rewrite/texts.ts'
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
  // As JSON, arguments also show which name each value has.
  for (const entry of entries) {
    for (const call of messageOf(entry)?.content.filter(isCall) ?? []) detector.scanNames(call.arguments)
  }
}

export function maskEntries(entries: Entry[], masker: Masker) {
  for (const entry of entries) {
    if (entry.kind !== 'session/title') continue
    entry.data.title = masker.maskCutEnd(entry.data.title)
    markChanged(entry)
  }
  const mask = oncePerText(masker.mask)
  return mapTexts(entries, (text) => mask(text), masker.maskName)
}
