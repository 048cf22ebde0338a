// The secrets that are worth a flag, by the rules of sharing.
import { isPath, type SecretKind } from '../api/share.ts'
import type { CardPart } from '../api/types.ts'
import type { Entry } from '../format/events.ts'
import { readLog } from '../pass/read-log.ts'
import { Detector } from '../share/secrets/detector.ts'
import { scanEntries } from '../share/secrets/walk.ts'
import { problemWith } from './eraser.ts'

const ORIGIN_CHARS = 2000
const NAME_BEFORE = /^(?:(?:export\s+)?["']?[\w.-]+["']?\s*[=:：]\s*)?(?:Bearer\s+)?/i
const QUOTED = /^["'`“‘「<](.*)["'`”’」>]$/

export interface Flagged {
  kind: SecretKind
  value: string
}

/** Doubtful hits are mostly hashes and ids, and a flag on each would teach the user to ignore it. */
const flaggedBy = (detector: Detector): Flagged[] =>
  detector
    .finish()
    .secrets.filter(({ kind, value, isSure }) => isSure && !isPath(kind) && !problemWith(value))
    .map(({ kind, value }) => ({ kind, value }))

export function secretsInCard(parts: Extract<CardPart, { text: string }>[]) {
  const detector = new Detector()
  const origin = parts.find(({ type }) => type === 'arguments')?.text.slice(0, ORIGIN_CHARS)
  for (const { type, text } of parts) detector.scan(text, undefined, type === 'output' ? origin : '')
  return flaggedBy(detector)
}

/**
 * People paste a key with its quotes, its name or its whole line. A search for all of that would pass over every copy
 * that stands alone.
 */
export function secretsWithin(pasted: string) {
  const bare = pasted.replace(NAME_BEFORE, '').replace(/[,;]$/, '').replace(QUOTED, '$1').trim()
  const flagged = secretsInCard([{ type: 'text', text: pasted }]).map(({ value }) => value)
  const values = flagged.length > 0 || bare.includes('\n') ? flagged : [bare]
  return values.filter((value) => value !== pasted && !problemWith(value))
}

export async function secretsInLog(file: Blob) {
  const detector = new Detector()
  await readLog(file, () => ({ add: (segment: Entry[]) => scanEntries(segment, detector) }), { skims: true })
  return flaggedBy(detector)
}
