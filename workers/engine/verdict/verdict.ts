// The one place that decides what a file does to DSH, from what the damage is and where it lies.
import { type Impact, IMPACTS, type Release } from '../api/codes.ts'
import { fill } from '../api/language.ts'
import type { Fault, Finding, Hints, Verdict } from '../api/types.ts'
import { dialectOf, isKnownVersion, runningFormat } from '../format/versions.ts'
import type { ReadLog } from '../pass/read-log.ts'
import type { RowTrail } from '../pass/row-trail.ts'
import { type Effect, EFFECTS } from './effects.ts'
import { type FrameFault, frameFaultOf } from './frame-walk.ts'
import { isReadAsFrames, type Listing, listingOf } from './listing.ts'

const ZSTD = 'corrupt Zstandard session log:'
const TORN_RECORD: Effect = { impact: 'load', quote: `${ZSTD} complete frame contains a torn JSONL record` }
const LOSS: Effect = { impact: 'loss' }
const TOP = { byte: 0, endByte: 0, line: 0 }

/** How DSH meets the file. */
interface Reading {
  version: number
  isFramed: boolean
  listing: Listing
  frameFault?: FrameFault
  trail?: RowTrail
}

const stageOf = ({ code }: Fault) => EFFECTS[code].stage
const refuses = ({ impact }: Effect) => IMPACTS.indexOf(impact) <= IMPACTS.indexOf('load')
const isAtHeader = (fault: Fault) =>
  stageOf(fault) === 'header' ||
  ((!fault.line || fault.byte === 0) &&
    (['frame', 'row'].includes(stageOf(fault)) || fault.code === 'unterminated-row'))
const isAboutSeqs = ({ code }: Fault) => EFFECTS[code] === EFFECTS['seq-gap']
/** A hole is where DSH first meets it, which after sorting need not be where the finding is. */
const lineOf = (fault: Fault, { trail }: Reading) =>
  (isAboutSeqs(fault) && trail?.firstBreak?.line) || (fault.line ?? 0)

function effectOfFrames({ kind, byte }: FrameFault): Effect {
  const reasons = { magic: `invalid frame magic at byte ${byte}`, content: `frame at byte ${byte} failed validation` }
  return kind === 'cut' ? LOSS : { impact: 'load', quote: kind === 'layout' ? undefined : `${ZSTD} ${reasons[kind]}` }
}

/** What the fault would do if it were the only one. */
function effectAlone(fault: Fault, release: Release, reading: Reading): Effect {
  const { listing, frameFault, version, isFramed, trail } = reading
  if (listing.effects && (isAtHeader(fault) || fault.code === 'misplaced')) return listing.effects[release]
  if (stageOf(fault) === 'frame' && frameFault) return effectOfFrames(frameFault)
  const params = { ...fault.params, version, isFramed: Number(isFramed) }
  const rule = EFFECTS[fault.code][release]
  const { impact, quote } = typeof rule === 'function' ? rule(params) : rule
  if (fault.params.isHidden) return { impact: 'none' }
  if (fault.params.wasTaken) return { impact: 'risk' }
  if (!isAboutSeqs(fault)) return { impact, quote: quote && fill(quote, params) }
  const { line = 0, expected = 0, got } = trail?.firstBreak ?? {}
  return { impact, quote: quote && got !== undefined ? fill(quote, { line, expected, got }) : undefined }
}

/** The line at which DSH stops reading without an error, and the last turn's end before it. */
function interruption(faults: Fault[], reading: Reading) {
  const { frameFault, trail } = reading
  const cut = frameFault?.kind === 'cut' ? faults.find((fault) => stageOf(fault) === 'frame')?.line : undefined
  const badRow = Math.min(...faults.filter((fault) => stageOf(fault) === 'row').map((fault) => lineOf(fault, reading)))
  const line = Math.min(cut ?? Infinity, badRow)
  const ends = (trail?.turnEnds ?? []).filter((end) => end < (cut ?? Infinity))
  const lastEnd = ends.at(-1) ?? 0
  return line < Infinity && line > lastEnd ? { lastEnd, isAtRow: line !== cut } : undefined
}

/** DSH names only the first fault that it meets. Undefined where that is in doubt. */
function firstMet(refused: Fault[], reading: Reading) {
  const at = (...stages: string[]) => refused.filter((fault) => stages.includes(stageOf(fault)))
  const [atStart] = [...at('place'), ...refused.filter(isAtHeader)]
  if (atStart) return atStart
  const { frameFault } = reading
  if (frameFault?.kind === 'magic') return at('frame').findLast(({ byte }) => byte <= frameFault.byte)
  const [first] = at('frame', 'row', 'event').sort((a, b) => lineOf(a, reading) - lineOf(b, reading))
  // Frames are decoded some way ahead of the rows that are read.
  if (frameFault?.kind === 'content') return first && stageOf(first) === 'frame' ? first : undefined
  if (first && stageOf(first) !== 'event') return first
  return refused.every(({ code }) => code === refused[0]?.code) ? refused[0] : undefined
}

function effectsIn(release: Release, faults: Fault[], reading: Reading): Effect[] {
  const tail = interruption(faults, reading)
  // A whole frame must hold whole, good rows. The upgrade of an older log does not ask that.
  const isStrict = reading.isFramed && (release === '0.1' || dialectOf(reading.version).isNewest)
  const effects = faults.map((fault) => {
    const effect = effectAlone(fault, release, reading)
    const isOfRows = effect.impact === 'load' && stageOf(fault) !== 'frame' && fault.code !== 'unterminated-row'
    const isDropped = tail && isOfRows && lineOf(fault, reading) > tail.lastEnd
    return !isDropped ? effect : tail.isAtRow && isStrict ? TORN_RECORD : LOSS
  })
  const first = firstMet(
    faults.filter((_, at) => refuses(effects[at] ?? LOSS)),
    reading,
  )
  return effects.map((effect, at) => (faults[at] === first ? effect : { impact: effect.impact }))
}

const worstOf = (effects: Effect[]): Impact =>
  IMPACTS.find((impact) => effects.some((effect) => effect.impact === impact)) ?? 'none'

function weigh(faults: Fault[], reading: Reading, hints: Hints): Omit<Verdict, 'findingCounts'> {
  const release = runningFormat() ? '0.2' : (dialectOf(reading.version).needsRelease ?? hints.release ?? '0.1')
  const current = effectsIn('0.2', faults, reading)
  const findings = effectsIn(release, faults, reading).map((own, at): Finding => {
    const later = current[at] ?? own
    const isWorseLater = ['none', 'risk'].includes(own.impact) && refuses(later)
    const fault = faults[at] as Fault
    const { error } = fault.params
    const dshError = error === undefined ? (isWorseLater ? later : own).quote : String(error)
    return { ...fault, impact: isWorseLater ? 'upgrade' : own.impact, dshError }
  })
  const impact = worstOf(findings)
  const failsUpgrade = release === '0.1' && current.some(refuses)
  return { health: impact === 'none' ? 'healthy' : 'damaged', release, impact, failsUpgrade, findings }
}

const placeFaults = ({ placeFault }: Hints): Fault[] => (placeFault ? [{ ...TOP, ...placeFault }] : [])
const counted = (faults: Fault[]) => Object.fromEntries(faults.map(({ code }) => [code, 1]))

export async function verdictOf(read: ReadLog<unknown>): Promise<Verdict> {
  const { header, report, hints, original, file, pieces, trail, failure } = read
  const { version } = header
  // The rules of known versions say nothing about an unknown one.
  const isKnown = isKnownVersion(version)
  const unknown: Fault = { ...TOP, code: 'unknown-version', params: { version } }
  const added = isKnown ? [...placeFaults(hints), ...(failure ? [failure] : [])] : [unknown]
  const faults = [...(isKnown ? report.findings : []), ...added].sort((a, b) => a.byte - b.byte)
  const reading: Reading = { version, isFramed: true, listing: { header }, trail }
  if (faults.some((fault) => stageOf(fault) !== 'request')) {
    reading.isFramed = await isReadAsFrames(original, hints.fileName)
    reading.listing = await listingOf(original, hints.fileName)
    if (reading.isFramed && file === original) reading.frameFault = await frameFaultOf(file, pieces)
  }
  const verdict = {
    ...weigh(faults, reading, hints),
    findingCounts: { ...(isKnown && report.counts), ...counted(added) },
  }
  return isKnown ? verdict : { ...verdict, health: 'unsupported' }
}

/** For a file of which nothing can be read. */
export async function verdictOfUnreadable(file: Blob, hints: Hints): Promise<Verdict> {
  const faults = placeFaults(hints)
  const listing = await listingOf(file, hints.fileName)
  const verdict = weigh(faults, { version: 0, isFramed: true, listing }, hints)
  const impact = worstOf([verdict, listing.effects?.[verdict.release] ?? { impact: 'load' }])
  return { ...verdict, impact, findingCounts: counted(faults) }
}
