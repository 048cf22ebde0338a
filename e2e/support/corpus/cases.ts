// The damage corpus, made in memory. Each case has its own random stream: seed, kind and version fix its bytes.
// Conversations are scripted and the expected results are model-labelled.
import assert from 'node:assert'
import { isSurface, messageOf, textsIn } from '../judge/messages.ts'
import { adopt } from './adopt.ts'
import { isToolMarker, markersIn } from './content.ts'
import * as combos from './damage/combos.ts'
import * as frames from './damage/frames.ts'
import * as header from './damage/header.ts'
import * as healthy from './damage/healthy.ts'
import * as messages from './damage/messages.ts'
import * as rows from './damage/rows.ts'
import * as sequence from './damage/sequence.ts'
import * as structure from './damage/structure.ts'
import * as twoWriters from './damage/two-writers.ts'
import * as upgrade from './damage/upgrade.ts'
import * as variants from './damage/variants.ts'
import * as wrappers from './damage/wrappers.ts'
import { atVersion, type Log } from './log.ts'
import { makeRng, type Rng } from './random.ts'
import { bytesOf, fileName, rowsOf } from './storage.ts'
import { newSession } from './writer.ts'

/** A generator may change the log it is given. It returns null if its damage does not exist in that version. */
const GENERATORS: Record<string, (log: Log, rng: Rng) => Log | null> = {
  ...{ ...healthy, ...wrappers, ...frames, ...header, ...rows },
  ...{ ...sequence, ...twoWriters, ...messages, ...structure, ...upgrade, ...variants, ...combos },
}
export const KINDS = Object.keys(GENERATORS)
export const VERSIONS = [0, 1, 2, 3, 4]

/** Damage that loses nothing and leaves no doubt, so that the very same events must come back. */
const REVERSIBLE = new Set([
  ...Object.keys(wrappers),
  ...['tornInsideChecksum', 'zeroFilledTail', 'garbageTail', 'plainRowsAppended', 'plainRowsBetweenFrames'],
  ...['unterminatedLastRow', 'wrongChecksum', 'brokenFrameMagic', 'garbageBetweenFrames', 'frameWrittenTwice'],
  ...['framesOutOfOrder', 'fileConcatenatedWithOlderCopy', 'corruptHeaderFrame', 'headerLacksField'],
  ...['headerRetiredFields', 'headerFieldOfWrongKind', 'retiredPreset', 'gluedRows', 'extraEnvelopeField'],
  ...['closersRaceLiveWriter', 'staleEndSeed', 'replayedEvents', 'packedRowOverlap', 'seqSkipsAhead'],
  ...['seqRangesInV0', 'missingSurfaceOp', 'turnNumberRepeats', 'presetWithOrigin', 'queuedMessageWithoutId'],
])

const REPLACE_ONLY_THEMSELVES = ['tool/result', 'system/message']

export interface Case extends Pick<
  Log,
  'version' | 'header' | 'texts' | 'hidden' | 'branches' | 'isAmbiguous' | 'neverSent'
> {
  /** `<kind>.v<version>` */
  id: string
  kind: string
  name: string
  bytes: Buffer
  expect: 'repair' | 'unchanged' | 'refuse'
  /** Markers of the prompts and replies whose own row is still in the bytes, in order. */
  mustSurvive: string[]
  /** The same for tool results. */
  toolResults: string[]
  /** Messages that are left only in a queue entry or in stream chunks. */
  onlyInCopies: string[]
  /** The replacement that hid messages is itself lost. */
  mayUnhide: boolean
  /** Set if nothing was lost: the events that a repair must give back. */
  events?: object[]
  /** Set if the header survives. */
  cwd?: string
}

export interface CaseOptions {
  seed?: string | number
  /** A compressed, healthy v0 log that DSH really wrote, on which to build. */
  from?: Uint8Array
}

function conversation(rng: Rng, from?: Uint8Array) {
  const writer = from ? adopt(from, rng) : newSession(rng).turn()
  for (const calls of [[1], [2], [], [1, 1], [rng.int(1, 2)], []]) writer.turn({ calls })
  return writer
}

function streamedText({ type, data }) {
  if (type === 'text-chunks') return data.texts.join('')
  return data?.chunk?.type === 'text-delta' ? data.chunk.text : ' '
}

function survivors(intactRows) {
  const markersOf = (holders) => markersIn(holders.flatMap((holder) => textsIn(holder?.content)))
  const own = [...new Set(markersOf(intactRows.filter(isSurface).map(messageOf)))]
  const copies = new Set([
    ...markersOf(intactRows.flatMap(({ data }) => data?.inserted ?? { content: [data?.chunk?.block] })),
    ...markersIn([intactRows.map(streamedText).join('')]),
  ])
  return {
    mustSurvive: own.filter((marker) => !isToolMarker(marker)),
    toolResults: own.filter(isToolMarker),
    onlyInCopies: [...copies].filter((marker) => !own.includes(marker)),
    mayUnhide: !intactRows.some(({ type, surfaceOp }) => surfaceOp?.op && !REPLACE_ONLY_THEMSELVES.includes(type)),
  }
}

/** Returns null if that kind of damage does not exist in that version. */
export function makeCase(kind: string, version = 0, { seed = 1, from }: CaseOptions = {}): Case | null {
  assert(KINDS.includes(kind), `There is no generator "${kind}"`)
  const rng = makeRng(`${seed}/${kind}/${version}`)
  const original = atVersion(conversation(rng, from), version)
  const log = GENERATORS[kind](structuredClone(original), rng)
  if (!log) return null
  const { expect = 'repair', name = fileName(version), branches, isAmbiguous, neverSent, texts, hidden } = log
  const intactRows = expect === 'refuse' ? [] : (log.rows ?? rowsOf(log))
  const { cwd } = original.header
  return {
    ...{ id: `${kind}.v${version}`, kind, version, name, bytes: bytesOf(log), header: log.header },
    ...{ expect, branches, isAmbiguous, neverSent, texts, hidden, ...survivors(intactRows) },
    ...(expect === 'unchanged' && { events: log.events }),
    ...(REVERSIBLE.has(kind) && { events: original.events }),
    ...(log.original && { events: log.original }),
    ...(intactRows.some((row) => row.type === 'session' && row.cwd === cwd) && { cwd }),
  }
}

export function* makeCases({
  only = KINDS,
  versions = VERSIONS,
  ...options
}: CaseOptions & { only?: string[]; versions?: number[] } = {}) {
  for (const kind of only) {
    for (const version of versions) {
      const made = makeCase(kind, version, options)
      if (made) yield made
    }
  }
}
