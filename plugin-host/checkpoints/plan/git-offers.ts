// Puts HEAD, a branch and the index back by writing git's files like any others. Git itself is never run: the model can
// write to the repository, and its hooks and settings name programs.
import type { DiskView } from '../capture/disk-view.ts'
import { differingPaths } from '../capture/git-index.ts'
import { branchOf, describeHead, GitRepository, type Head, sameHead } from '../capture/git-repository.ts'
import { type Change, isFile, sameEntry, type State } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { GitState } from '../storage/steps.ts'
import type { GitOffer } from '../types.ts'
import { branchOffer } from './branch-offer.ts'
import { gitRow, keeperOf, writerFor } from './git-writes.ts'
import { mergeIndex, namesIn } from './merge-index.ts'
import type { Proposed } from './proposal.ts'
import { stashOffers } from './stash-offer.ts'
import type { WorkStep } from './work-step.ts'

type GitSteps = WorkStep['git']

function offersFor(objects: Objects, steps: GitSteps, work: WorkStep[], disk: DiskView): Proposed[] {
  const [first, last] = [steps[0], steps.at(-1)]
  if (!first || !last) return []
  const git = new GitRepository(disk.absolute(first.path))
  const [now, wanted] = [git.head(), last.to]
  const isUnbroken = steps.every(
    ({ from, gitFolder }, at) => gitFolder === git.gitFolder && sameHead(from, steps[at - 1]?.to ?? now),
  )
  if (!isUnbroken || git.isMerging() || git.isLocked()) return []

  const { pathOf, write, line, remove } = writerFor(objects, disk)
  const bytesOf = (state: State) => (isFile(state) ? objects.get(state.hash) : Buffer.alloc(0))
  /** Step by step, so that what the user has staged between them, or since, stays staged. */
  const index = (target: GitState) =>
    write(pathOf(git.gitFolder, 'index'), (from) => {
      const staged = bytesOf(from)
      const reached = steps.findIndex(({ from }) => from === target)
      const changes = steps
        .slice(0, reached < 0 ? undefined : reached)
        .map(({ from, to }) => ({ from: bytesOf(from.index), to: bytesOf(to.index) }))
      const bytes = mergeIndex(staged, changes, namesIn(first.path, work), git.hashBytes())
      if (bytes && differingPaths(staged, bytes, git.hashBytes()).length === 0) return from
      if (!bytes || bytes.length === 0) return bytes && null
      return { type: 'file', mode: from?.mode ?? 0o644, size: bytes.length, hash: objects.put(bytes) }
    })
  const head = ({ ref, commit }: Head) => line(git.gitFolder, 'HEAD', ref ? `ref: ${ref}` : (commit ?? ''))

  function offer(
    shown: GitOffer,
    target: GitState,
    leftBehind: string | null,
    writes: (Change | undefined)[],
  ): Proposed[] {
    const keptAs = leftBehind && keeperOf(leftBehind)
    const staging = index(target)
    const all = [...writes, head(target), staging, ...(keptAs ? [line(git.commonFolder, keptAs, leftBehind)] : [])]
    if (!first || !staging || !all.every((change) => change !== undefined)) return []
    const changes = all.filter(({ from, to }) => !sameEntry(from, to))
    if (changes.length === 0) return []
    const made = { from: { ...first.from, index: staging.from }, to: { ...target, index: staging.to } }
    return [
      {
        ...gitRow(first, { ...shown, ...(keptAs && { keptAs }) }),
        marks: steps.flatMap(({ marks }) => marks),
        gitWrites: { changes, change: { ...first, ...made } },
      },
    ]
  }

  const nameOf = (place: Head) => branchOf(place) || describeHead(place)
  const ends = { from: nameOf(now), to: nameOf(wanted) }
  if (sameHead(now, wanted)) return offer({ action: 'index', ...ends }, wanted, null, [])
  const detached = now.ref ? null : now.commit
  const tip = wanted.ref ? git.commitOf(wanted.ref) : wanted.commit
  if (!tip && wanted.ref && wanted.commit && git.has(wanted.commit)) {
    // The branch has been deleted or renamed.
    const remade = line(git.commonFolder, wanted.ref, wanted.commit)
    return offer({ action: 'switch', ...ends }, { ...wanted, isRemade: true }, detached, [remade])
  }
  // The state in which the work left that branch. Where it stands elsewhere now, someone else has moved it.
  const left = tip === wanted.commit ? wanted : steps.map(({ from }) => from).find(({ ref }) => ref === wanted.ref)
  if (!left || left.commit !== tip) return []
  const switches = now.ref !== wanted.ref || !wanted.ref
  // A branch that the undone restore made goes again, unless it has moved on since.
  const unmade = last.from.isRemade && sameHead(now, last.from) && now.ref
  const removals = unmade ? [remove(git.commonFolder, unmade)] : []
  const offers = switches ? offer({ action: 'switch', ...ends }, left, unmade ? now.commit : detached, removals) : []
  if (left === wanted || !wanted.ref || !wanted.commit || detached) return offers
  const action = !switches && git.wasResetFrom(wanted.ref, wanted.commit) ? 'reset' : 'commits'
  const shown: GitOffer = { action, from: nameOf(wanted), to: wanted.commit.slice(0, 12) }
  return [...offers, ...offer(shown, wanted, tip, [line(git.commonFolder, wanted.ref, wanted.commit)])]
}

/** Adds the files that they write to the view's reach. */
export function gitOffers(objects: Objects, steps: WorkStep[], disk: DiskView) {
  const byRepository = Map.groupBy(
    steps.flatMap(({ git }) => git),
    ({ path }) => path,
  )
  return [
    ...[...byRepository.values()].flatMap((own) => {
      const offers = offersFor(objects, own, steps, disk)
      return [...offers, ...branchOffer(objects, own, offers, disk)]
    }),
    ...stashOffers(objects, steps, disk),
  ]
}
