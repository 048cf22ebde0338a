// What a command took from a branch or the stash is safe in git only for as long as that ref lasts.
import { branchOf, type GitRepository, refIn } from '../capture/git-repository.ts'
import type { Loss } from './losses.ts'
import type { WorkStep } from './work-step.ts'

/** The refs that a step drew on and that someone else has deleted. Those that the work deleted come back. */
export function droppedRefs(steps: WorkStep[], git: GitRepository | undefined): Loss[] {
  if (!git || !steps.some(({ refs }) => refs)) return []
  const branches = git.branches()
  const returning = steps.flatMap((step) => step.git).flatMap(({ to }) => [...(to.branches ?? []), ...(to.stash ?? [])])
  const held = new Set([...branches.values(), ...[...git.stash(), ...returning].map((line) => refIn(line).commit)])
  return steps.flatMap((step) =>
    (step.refs ?? [])
      .map(refIn)
      .filter(({ commit, ref }) => !held.has(commit) && !branches.has(ref))
      .map((head) => ({ path: branchOf(head), isGone: true, drawnOnBy: step })),
  )
}
