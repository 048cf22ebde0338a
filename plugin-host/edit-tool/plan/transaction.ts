import { Refusal } from '../refusal.ts'
import { reasonOf } from '../../reason.ts'
import type { Performed, Step, Workspace } from '../workspace.ts'

/** Performs every step or none. Returns notes on anything that was left behind. */
export async function commit(workspace: Workspace, steps: readonly Step[]): Promise<string[]> {
  await workspace.authorize(steps)
  const done = new Map<Step, Performed>()
  for (const step of steps) {
    try {
      workspace.signal.throwIfAborted()
      done.set(step, await workspace.perform(step))
    } catch (error) {
      const refusal = Refusal.from(error).in(step.place.path)
      refusal.aftermath = await rollBack(steps, done)
      throw refusal
    }
  }
  const notes: string[] = []
  for (const [{ place }, performed] of done) {
    await performed
      .settle?.()
      .catch((error: unknown) => notes.push(`a copy of ${place.path} remains: ${reasonOf(error)}`))
  }
  return notes
}

/** Returns the state of each file if any could not be put back. */
async function rollBack(steps: readonly Step[], done: Map<Step, Performed>): Promise<string | undefined> {
  const stuck = new Map<Step, string>()
  for (const [step, performed] of [...done].reverse()) {
    await performed.undo().catch((error: unknown) => stuck.set(step, reasonOf(error)))
  }
  if (!stuck.size) return undefined
  const changed = [...stuck].map(([{ place, before, content }, reason]) => {
    const state = content === undefined ? 'deleted' : before ? 'updated' : 'created'
    return `${place.path}: still ${state} (${reason})`
  })
  const unchanged = steps.filter((step) => !stuck.has(step)).map(({ place }) => `${place.path}: unchanged`)
  return ['The call failed, and undoing it failed too.', ...changed, ...unchanged, 'Cause:'].join('\n')
}
