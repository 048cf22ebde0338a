// Several faults in one log. A step that continues the conversation must come first, and one that makes bytes last.
import { compacted, forked } from '../edits.ts'
import * as frames from './frames.ts'
import * as header from './header.ts'
import * as messages from './messages.ts'
import * as rows from './rows.ts'
import * as sequence from './sequence.ts'
import * as structure from './structure.ts'
import * as twoWriters from './two-writers.ts'
import * as upgrade from './upgrade.ts'
import * as wrappers from './wrappers.ts'

const chain =
  (...steps) =>
  (log, rng) =>
    steps.reduce((current, step) => step(structuredClone(current), rng) ?? current, log)

const oneOf =
  (...steps) =>
  (log, rng) =>
    rng.pick(steps)(log, rng)

export const comboPowerLoss = chain(messages.danglingToolCall, structure.killedDuringTool, frames.zeroFilledTail)
export const comboPluginZoo = chain(
  upgrade.unknownPluginEvent,
  upgrade.summaryOnWrongForm,
  upgrade.unlistedSourceKind,
  upgrade.pluginSourceInV4,
  upgrade.presetWithOrigin,
  messages.messageWithoutId,
)
export const comboBotchedHandRepair = chain(
  structure.titleCitesWrongEvents,
  sequence.seqSkipsAhead,
  wrappers.singleFrame,
)
export const comboRaceThenTornTail = chain(sequence.closersRaceLiveWriter, frames.tornTail)
export const comboHoleUnderCompaction = chain(compacted, frames.lostMiddleFrames)

export const comboHoleInFork = chain(forked, oneOf(frames.lostMiddleFrames, frames.lostLeadingFrames))
export const comboBeheadedCompaction = chain(compacted, oneOf(frames.lostLeadingFrames, header.missingHeader))
export const comboRestoreUnderCompaction = chain(compacted, frames.olderCopyRestored)
export const comboTwoWritersAfterCompaction = chain(compacted, twoWriters.twoWritersInterleave)
export const comboTwoWritersOnBadDisk = chain(twoWriters.twoWritersDiverge, oneOf(frames.zeroedSector, frames.tornTail))
export const comboStaleWriterThenRecompressed = chain(
  structure.stepsAfterTurnEnd,
  sequence.staleEndSeed,
  wrappers.singleFrameThenAppends,
)
export const comboSloppyProvider = chain(
  messages.callIdReusedAcrossTurns,
  messages.truncatedToolArguments,
  messages.loneSurrogate,
  messages.emptyToolIdAndName,
)
export const comboEditedOnWindows = chain(
  structure.queueClaimLost,
  structure.turnNumberRepeats,
  rows.extraEnvelopeField,
  wrappers.utf16Redirect,
)
export const comboDamagedExport = chain(messages.danglingToolCall, sequence.replayedEvents, wrappers.exportZip)

/** One fault from each layer, so that every seed tries another mix. */
export const comboAnyLayers = chain(
  oneOf(
    forked,
    compacted,
    structure.pruneBetweenTurns,
    structure.brokenRetryChain,
    structure.repeatedSubCallId,
    structure.compactionNeverEnded,
    structure.replacementOmitsSources,
  ),
  oneOf(...Object.values(messages)),
  oneOf(
    structure.turnNeverEnded,
    structure.turnNumberRepeats,
    structure.stepsAfterTurnEnd,
    structure.queueInsertLost,
    structure.queueClaimLost,
    upgrade.unknownPluginEvent,
  ),
  oneOf(sequence.staleEndSeed, sequence.replayedEvents, sequence.closersRaceLiveWriter),
  oneOf(...Object.values(frames), ...Object.values(wrappers)),
)
