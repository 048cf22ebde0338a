import type { HeldPlan } from '../plan/planner.ts'
import { Refused } from '../refusal.ts'
import { type Change, sameEntry } from '../storage/entries.ts'
import type { ApplyRequest } from '../types.ts'

const badPath = (path: string, problem: string) => new Refused('bad-request', `${path} ${problem}.`, { paths: [path] })

/** The changes that the user's ticks and choices come to. */
export function selectChanges({ files }: HeldPlan, request: ApplyRequest): Change[] {
  const choices = new Map(Object.entries(request.choices ?? {}))
  const byDefault = () => [...files.filter(({ selected }) => selected).map(({ path }) => path), ...choices.keys()]
  const planned = new Map(files.map((file) => [file.path, file]))
  const changes = [...new Set(request.paths ?? byDefault())].map((path) => {
    const file = planned.get(path)
    if (!file) throw badPath(path, 'is not in the preview')
    const { from, conflict } = file
    const choice = choices.get(path) ?? (conflict ? undefined : 'restore')
    if (choice === 'keep') return { path, from, to: from }
    if (choice === 'restore') return { path, from, to: file.to }
    if (choice === 'merge' && conflict?.merge) return { path, from, to: conflict.merge }
    throw badPath(path, `needs a choice: keep${conflict?.merge ? ', merge' : ''} or restore`)
  })
  return changes.filter(({ from, to }) => !sameEntry(from, to))
}
