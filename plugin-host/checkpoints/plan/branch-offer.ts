// What Undo takes off the disk may have come from a branch that the work then deleted, so that branch is made again.
import type { DiskView } from '../capture/disk-view.ts'
import { branchOf, GitRepository, refIn } from '../capture/git-repository.ts'
import type { Objects } from '../storage/objects.ts'
import { gitRow, writerFor } from './git-writes.ts'
import type { Proposed } from './proposal.ts'
import type { WorkStep } from './work-step.ts'

/** `steps` are those of one repository, and `others` its other offers. No offer takes a branch away. */
export function branchOffer(objects: Objects, steps: WorkStep['git'], others: Proposed[], disk: DiskView): Proposed[] {
  const wanted = new Map<string, string>()
  // A restore has no marks for a branch, and an attempt that comes back deletes none.
  for (const { from, to } of steps.filter(({ marks }) => marks.some(({ isOut }) => isOut))) {
    const leaving = (from.branches ?? []).map(refIn)
    // One that the work made is not wanted, unless it gained commits.
    for (const { ref, commit } of leaving) if (wanted.get(ref) === commit) wanted.delete(ref)
    // One that was renamed has lost nothing.
    const deleted = (to.branches ?? [])
      .map(refIn)
      .filter(({ commit }) => !leaving.some((each) => each.commit === commit))
    for (const { ref, commit } of deleted) wanted.set(ref, commit)
  }
  const [first] = steps
  if (!first || wanted.size === 0) return []
  const git = new GitRepository(disk.absolute(first.path))
  const { line, pathOf } = writerFor(objects, disk)
  const written = new Set(others.flatMap(({ gitWrites }) => gitWrites?.changes.map(({ path }) => path) ?? []))
  const missing = [...wanted].filter(
    ([ref, commit]) => !git.commitOf(ref) && git.has(commit) && !written.has(pathOf(git.commonFolder, ref)),
  )
  const made = missing.flatMap(([ref, commit]) => {
    const change = line(git.commonFolder, ref, commit)
    return change ? { change, name: branchOf({ ref, commit }) } : []
  })
  if (made.length === 0 || git.gitFolder !== first.gitFolder) return []
  const row = gitRow(first, { action: 'branches', from: '', to: made.map(({ name }) => name).join(', ') })
  return [{ ...row, marks: [], gitWrites: { changes: made.map(({ change }) => change) } }]
}
