// What shows where a step's text came from, and can be seen only now: later, the scripts and originals may be gone.
import { isFile } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { StepChange } from '../storage/steps.ts'
import { lineReader } from './moves.ts'
import type { Seen } from './seen.ts'
import { partsIn } from './wording.ts'

/** Of one step. Files past this get no evidence, and so count as a program's own. */
const MOST_BYTES = 2 * 1024 * 1024
/** What is much longer than the scripts is data, even if it is made of few words, as a column of 0 and 1 is. */
const MOST_GROWTH = 4

/** `inputs` is the text of the command, and of the covered scripts and files that it used. */
export function withEvidence(changes: StepChange[], objects: Objects, seen: Seen, inputs = '') {
  const isSeeing = !seen.isEmpty()
  if (!inputs && !isSeeing) return changes
  const linesOf = lineReader(objects)
  let [bytes, known] = [0, undefined as Set<string> | undefined]
  return changes.map((change): StepChange => {
    const { from, to } = change
    if (!isFile(to) || bytes + to.size > MOST_BYTES) return change
    bytes += to.size
    const added = [...linesOf(to).difference(linesOf(isFile(from) ? from : null))].join('\n')
    const quoted = added && isSeeing ? seen.quotedIn(added) : []
    const isComposed =
      added !== '' &&
      to.size - (isFile(from) ? from.size : 0) <= MOST_GROWTH * inputs.length &&
      partsIn(added).isSubsetOf((known ??= partsIn(Buffer.from(inputs).toString('latin1'))))
    return { ...change, ...(quoted.length > 0 && { quoted }), ...(inputs && isComposed && { isComposed }) }
  })
}
