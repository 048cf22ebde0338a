// A find and replace reaches the whole log, also the turns that came after it was staged. Their cards are staged too,
// so that Review lists all that Apply will change.
import { watch } from 'vue'
import { keyOf } from '../../../workers/engine/api/edits.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { useStaging } from '../../services/staging.ts'

export function useLateMatches() {
  const [log, staging] = [useOpenLog(), useStaging()]

  async function stageLate() {
    const { edits, scrubs } = staging.staged
    if (!scrubs.length || !log.summary) return
    const late = await log.call((api) => api.substituteInRest([...scrubs], [...edits.keys()]))
    if (!late.length || staging.staged.scrubs !== scrubs) return
    const all = new Map([...late.map((edit) => [keyOf(edit), edit] as const), ...staging.staged.edits])
    await staging.amend({ edits: all, scrubs })
  }

  // Undo can go back to a time before those cards were staged.
  const moments = [() => log.summary, () => staging.staged.scrubs, () => staging.future.length]
  watch(moments, () => staging.inTurn(stageLate), { immediate: true })

  /** Reads the newest turns, and says whether they have cards that the user has not yet seen among the changes. */
  return async function hasUnseen() {
    const before = staging.staged
    if (!before.scrubs.length) return false
    await log.refresh()
    await stageLate()
    return staging.staged.edits.size > before.edits.size
  }
}
