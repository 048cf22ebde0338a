// The files and folders that the work itself made outside the workspace, such as a script in `/tmp`.
import { ancestorsOf } from '../paths.ts'
import type { WorkStep } from './work-step.ts'

const turnOf = ({ changes: [first] }: WorkStep) => (first?.marks.from[0] ?? first?.marks.to[0])?.messageId

export class TemporaryPaths {
  readonly #makers = new Map<string, WorkStep>()

  /** The steps run backwards, so `to` is what was there before. */
  constructor(steps: WorkStep[]) {
    for (const step of steps) {
      // What was moved there is still the user's.
      const taken = new Set(step.changes.flatMap(({ to }) => to?.id ?? []))
      for (const { path, from: made, to: before } of step.changes) {
        if (path.startsWith('../') && !before && !taken.has(made?.id ?? '')) this.#makers.set(path, step)
      }
    }
  }

  #makerOf(path: string) {
    return [...ancestorsOf(path), path].map((each) => this.#makers.get(each)).find(Boolean)
  }

  /** Whether the step's own turn made it, or any turn if no step is given. Between turns, the user may have filled it. */
  has(path: string, step?: WorkStep) {
    const maker = this.#makerOf(path)
    return maker !== undefined && (!step || turnOf(maker) === turnOf(step))
  }

  /** The step, and those that made the temporary paths which it names, directly or in turn. It may pass on what they read. */
  feeding(step: WorkStep) {
    if (this.#makers.size === 0) return [step]
    const steps = new Set([step])
    for (const { sources = [] } of steps) for (const path of sources) steps.add(this.#makerOf(path) ?? step)
    return [...steps]
  }
}
