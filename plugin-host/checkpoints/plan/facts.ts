// What a preview says beside its rows.
import { describeHead, GitRepository } from '../capture/git-repository.ts'
import type { Snapshot } from '../capture/scanner.ts'
import { ancestorsOf, byPath } from '../paths.ts'
import { type Change, contentHashes, type Entry, isFile, isFolder, isUncovered, sameEntry } from '../storage/entries.ts'
import { restoresSince } from '../storage/history.ts'
import type { Step } from '../storage/steps.ts'
import type { Storage } from '../storage/storage.ts'
import type { Capped, KeptChange, NotCovered, Warning } from '../types.ts'
import type { OtherTurns } from './other-turns.ts'
import type { Proposed } from './proposal.ts'
import type { Span } from './spans.ts'

const LISTED = 500

export const capped = <Item>(items: Item[]): Capped<Item> => ({ items: items.slice(0, LISTED), total: items.length })

/** A turn that is running lacks nothing, and neither does one whose steps were all recorded. */
function lacksRecord({ turn, complete }: Span, runningIds: string[]) {
  if (turn?.format !== 2 || !turn.before) return !complete && turn?.ended !== null
  return turn.open !== null && !turn.after && !runningIds.includes(turn.sessionId)
}

export function warningsFor(workspace: string, spans: Span[], files: Proposed[], runningIds: string[]) {
  const warnings = spans
    .filter((span) => lacksRecord(span, runningIds))
    .map(({ messageId }): Warning => ({ code: 'incomplete-turn', messageId }))
  const git = GitRepository.around(workspace)
  const [from, to] = [spans[0]?.turn?.head, git && describeHead(git.head())]
  const isOffered = files.some(({ gitWrites }) => gitWrites?.change?.path === '')
  if (from && to && from !== to && !isOffered) warnings.push({ code: 'head-moved', from, to })
  if (git?.isMerging()) warnings.push({ code: 'merge-under-way' })
  return warnings
}

/** `since` is all that has changed since the work began at `time`. */
export function listKept(
  storage: Storage,
  since: Change<Entry | null>[],
  steps: Pick<Step, 'changes'>[],
  files: Proposed[],
  { workspace, time = Infinity, others }: { workspace: string; time?: number; others: OtherTurns },
) {
  const changes = steps.flatMap((step) => step.changes)
  const ownPaths = new Set(changes.map(({ path }) => path))
  const ownContents = new Set(contentHashes(changes.flatMap(({ from, to }) => [from, to])))
  const offered = new Set(files.map(({ source }) => source))
  const restores = since.length > 0 ? restoresSince(storage, workspace, time) : []
  const restored = new Map(restores.flatMap(({ changes }) => changes.map(({ path, to }) => [path, to])))
  const oldContents = new Set(contentHashes(since.map(({ from }) => from)))
  const isListed = (entry: Entry | null) => entry !== null && !isFolder(entry)
  function isOthers({ path, from, to }: Change<Entry | null>) {
    if (![from, to].some(isListed) || [from, to].some(isUncovered)) return false
    // A file in a moved folder has no row to say that it was changed again.
    if (ownPaths.has(path)) return isFile(to) && !ownContents.has(to.hash) && !offered.has(path)
    const isOld = !isFile(to) || oldContents.has(to.hash)
    // What a restore has only moved is no one's change.
    return !(isOld && restored.has(path) && sameEntry(restored.get(path) ?? null, to))
  }
  const merged = files.filter((file) => file.merged && !file.withDoubts).map(({ source }) => source)
  const paths = new Set([...since.filter(isOthers).map(({ path }) => path), ...merged])
  return capped([...paths].sort().map((path): KeptChange => ({ path, sessionIds: others.authorsOf(path) })))
}

/** Changed ones first. What a row moves, or has a file in, is not said to be left alone. */
export function listNotCovered(
  changed: NotCovered[],
  files: Proposed[],
  snapshot: Snapshot,
  changedFolders: Set<string>,
) {
  const moved = files.flatMap(({ passengers = [] }) => passengers.map(({ source }) => source))
  const listed = new Set([...moved, ...files.flatMap(({ source }) => [source, ...ancestorsOf(source)])])
  const gaps = new Map(changed.sort(byPath).map((gap) => [gap.path, gap]))
  for (const { path, reason } of snapshot.uncovered) {
    const isWritten = reason === 'repository' && files.some(({ git, source }) => git && source.startsWith(`${path}:`))
    const hasChanged = changedFolders.has(path)
    if (!listed.has(path) && !gaps.has(path) && !isWritten) gaps.set(path, { path, reason, changed: hasChanged })
  }
  return capped([...gaps.values()].sort((a, b) => Number(b.changed) - Number(a.changed)))
}
