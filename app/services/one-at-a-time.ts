import { notifyFailure } from './notices.ts'

/** Runs `job` now, or once more when it is done, however often it is asked meanwhile. */
export function oneAtATime(job: () => Promise<unknown>) {
  let [running, next]: (Promise<unknown> | undefined)[] = []
  function run(): Promise<unknown> {
    if (running) return (next ??= running.then(() => ((next = undefined), run())))
    return (running = job()
      .catch(notifyFailure)
      .finally(() => (running = undefined)))
  }
  return run
}
