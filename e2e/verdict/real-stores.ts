// What the store of a real DSH does about one file in its sessions folder.
import { current, oldest, withStore } from '../support/judge/dsh-packages.ts'
import { loadInCurrent } from '../support/judge/load-current.ts'
import { loadInOldest } from '../support/judge/load-oldest.ts'
import { requestProblems } from '../support/judge/request-problems.ts'
import { compressionOf, type NamedLog, storeCopy } from '../support/judge/stored-copy.ts'
import { scratchFolder } from '../support/rig/scratch.ts'

const RELEASES = { '0.1': [oldest, loadInOldest], '0.2': [current, loadInCurrent] }

export interface Seen {
  outcome: 'startup' | 'unlisted' | 'load' | 'loads'
  error?: string
  /** What goes wrong after loading. */
  problems?: string[]
  /** It cut the file, or closed a turn. */
  healed?: boolean
}

export async function seenBy(release: keyof typeof RELEASES, log: NamedLog): Promise<Seen> {
  const [packages, load] = RELEASES[release]
  using root = scratchFolder('verdict')
  let outcome: Seen['outcome'] = 'startup'
  try {
    const listed = await withStore(packages, root.path, compressionOf(log.name), async ({ sessionPersistence }) => {
      await storeCopy(sessionPersistence, log)
      return sessionPersistence.list()
    })
    if (listed.length === 0) return { outcome: 'unlisted' }
    outcome = 'load'
    const problems = []
    const attempt = (label: string, step) =>
      Promise.try(step).catch((error) => void problems.push(`${label}: ${error.message}`))
    const { events, messages, queue, healedByDsh } = await load(log, root.path, { attempt })
    if (queue.some(({ id }) => events.some(({ data }) => data.id === id))) problems.push('resume: a prompt runs again')
    for (const problem of requestProblems(messages, events)) problems.push(`request: ${problem}`)
    return { outcome: 'loads', problems, healed: healedByDsh }
  } catch (error) {
    return { outcome, error: error.message }
  }
}
