// Where a checkpoint has the text that is lost, each change can be searched for it.
import { isFile } from '../storage/entries.ts'
import type { TrackChange } from './layout.ts'
import type { Loss } from './losses.ts'
import type { Origins } from './origins.ts'
import { isCommand, isSameCall } from './work-step.ts'

/** Fewer words than this turn up together by chance. */
const TELLING_WORDS = 4
const CONVERTED_SHARE = 0.6

/** What is known of the command that made the change. */
interface Access {
  /** It named the lost file. */
  isNamed: boolean
  /** It may have put that file into an archive, which cannot be searched. */
  mayPack: boolean
}

/** Whether the text is what someone else has lost, in another form. */
function isConverted(origins: Origins, change: TrackChange, { step, words }: Loss, isNamed: boolean) {
  if (step) return false
  // A database or another binary file has no words to go by.
  if (!words) return isNamed && origins.of(change) === 'program'
  const [written, before] = [origins.wordsOf(change.from), origins.wordsOf(change.to)]
  const found = [...words].filter((word) => written?.has(word) && !before?.has(word))
  return found.length >= Math.max(isNamed ? 1 : TELLING_WORDS, CONVERTED_SHARE * words.size)
}

export function holdsLostText(origins: Origins, change: TrackChange, loss: Loss, { isNamed, mayPack }: Access) {
  const { step, from: written, to: before } = change
  const { lines = new Set(), isGone } = loss
  if (isFile(written) && lines.has(written.hash)) return true
  // A command that removes a file and makes another has most often turned the one into the other.
  const isDestroyer = isCommand(step) && isSameCall(step, loss.step)
  if (isDestroyer && isNamed && isGone && !before && !origins.isTyped(change)) return true
  const added = origins.linesOnlyIn(written, before)
  return added ? !added.isDisjointFrom(lines) || isConverted(origins, change, loss, isNamed) : mayPack
}
