import type { ClientAdapter } from '../adapter.ts'
import { ask } from '../hooks.ts'
import { typedIn } from './editing.ts'

/** Opens another attempt. The one that is left may be archived, but only then: DSH closes an archived session. */
export async function moveTo(dsh: ClientAdapter, from: string, to: string) {
  await ask(dsh, 'attempts.visit', { sessionId: to })
  await dsh.openSession(to)
  await ask(dsh, 'attempts.leave', { from, to })
}

/** Opens a new branch, and takes along what the user had typed. */
export async function moveToBranch(dsh: ClientAdapter, from: string, to: string) {
  const typed = typedIn(dsh, from)
  await dsh.openSession(to)
  if (typed.text || typed.images.length) dsh.composer(to).write(typed)
  await ask(dsh, 'attempts.leave', { from, to })
}
