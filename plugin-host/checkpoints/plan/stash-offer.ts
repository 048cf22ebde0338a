// Taking back a `git stash pop` takes the stashed work off the disk, so the stash must hold it again.
import type { DiskView } from '../capture/disk-view.ts'
import { GitRepository, refIn } from '../capture/git-repository.ts'
import { sameEntry } from '../storage/entries.ts'
import type { Objects } from '../storage/objects.ts'
import type { StashChange } from '../storage/steps.ts'
import { gitRow, keeperOf, writerFor } from './git-writes.ts'
import type { Proposed } from './proposal.ts'
import type { WorkStep } from './work-step.ts'

const commitOf = (entry = '') => refIn(entry).commit
const timeOf = (entry: string) => Number(/> (\d+) /.exec(entry)?.[1] ?? 0)
const titleOf = (entry: string) => entry.slice(entry.indexOf('\t') + 1)

type StashStep = StashChange & { isOfRestore?: boolean }

/** It takes out only entries that a restore put back, and a ref keeps each of those, so no rollback can lose one. */
function offerFor(objects: Objects, steps: StashStep[], disk: DiskView): Proposed[] {
  const [first] = steps
  const [wanted, unwanted] = [new Set<string>(), new Set<string>()]
  for (const { from, to, isOfRestore } of steps) {
    for (const entry of from) wanted.delete(entry)
    for (const entry of isOfRestore ? from : []) unwanted.add(commitOf(entry))
    for (const entry of to) wanted.add(entry)
  }
  if (!first || wanted.size + unwanted.size === 0) return []
  const { path, gitFolder } = first
  const git = new GitRepository(disk.absolute(path))
  const present = git.stash()
  const held = new Set(present.map(commitOf))
  const missing = [...wanted].filter((entry) => !held.has(commitOf(entry)) && git.has(commitOf(entry)))
  const extra = missing.length > 0 ? [] : present.filter((entry) => unwanted.has(commitOf(entry)))
  if (missing.length + extra.length === 0 || git.gitFolder !== gitFolder) return []

  const entries = [...present.filter((entry) => !extra.includes(entry)), ...missing]
  entries.sort((a, b) => timeOf(a) - timeOf(b))
  const none = '0'.repeat(2 * git.hashBytes())
  const log = entries.map((entry, at) => `${commitOf(entries[at - 1]) || none} ${entry}`).join('\n')
  const { line, remove } = writerFor(objects, disk)
  const set = (name: string, text: string) =>
    text ? line(git.commonFolder, name, text) : remove(git.commonFolder, name)
  const keepers = extra.map(commitOf).map((commit) => [keeperOf(commit), commit] as const)
  const changes = [
    set('logs/refs/stash', log),
    set('refs/stash', commitOf(entries.at(-1))),
    ...keepers.map(([ref, commit]) => set(ref, commit)),
  ]
  if (!changes.every((change) => change !== undefined)) return []
  const shown = { from: '', to: [...missing, ...extra].map(titleOf).join('; ') }
  const row = gitRow(
    first,
    extra.length > 0
      ? { ...shown, action: 'unstash', keptAs: keepers.map(([ref]) => ref).join(', ') }
      : { ...shown, action: 'stash' },
  )
  const stash = { path, gitFolder, from: extra, to: missing }
  return [{ ...row, marks: [], gitWrites: { changes: changes.filter(({ from, to }) => !sameEntry(from, to)), stash } }]
}

export function stashOffers(objects: Objects, steps: WorkStep[], disk: DiskView) {
  const changes = steps.flatMap(
    ({ git, stashes }): StashStep[] =>
      stashes?.map((change) => ({ ...change, isOfRestore: true })) ??
      git.map((change) => ({ ...change, from: change.from.stash ?? [], to: change.to.stash ?? [] })),
  )
  return [...Map.groupBy(changes, ({ path }) => path).values()].flatMap((own) => offerFor(objects, own, disk))
}
