// A database and its journals describe one moment. Mixing two moments corrupts it.
import { type Entry, isUncovered, sameEntry } from '../storage/entries.ts'
import type { NotCovered } from '../types.ts'
import type { Present } from './present.ts'
import type { Proposal, Proposed } from './proposal.ts'

const JOURNALS = ['-wal', '-shm', '-journal', '.wal']

const mainFileOf = (path: string) =>
  path.slice(0, path.length - (JOURNALS.find((end) => path.endsWith(end))?.length ?? 0))

/**
 * Groups the rows of each database, and takes out those of one that is partly uncovered. `atStart` gives a path as it
 * was before the work. Returns the groups, each with whether someone else has changed a file of it.
 */
export function groupDatabases(
  proposal: Proposal,
  present: Present,
  atStart: (path: string) => Entry | null | undefined,
) {
  const touched = new Map(proposal.tracks.map((track) => [track.path, track]))
  const groups: { rows: Proposed[]; isDisturbed: boolean }[] = []
  const dropped = new Set<Proposed>()
  const files = proposal.files.filter(
    ({ from, to, move }) => (from ?? to)?.type === 'file' || (move && from?.type === 'carried'),
  )
  for (const [main, rows] of Map.groupBy(files, ({ source }) => mainFileOf(source))) {
    const exists = (path: string) =>
      touched.has(path) || present.disk.names(path.replace(/\/?[^/]*$/, ''))?.has(path.replace(/.*\//s, ''))
    const members = [main, ...JOURNALS.map((end) => main + end).filter(exists)]
    if (members.length === 1) continue
    const hasRow = (path: string) => rows.some(({ source }) => source === path)
    const isGap = (path: string) =>
      touched.has(path) ? !touched.get(path)?.row : !hasRow(path) && isUncovered(present.entry(path))
    if (members.some(isGap)) {
      for (const row of rows) dropped.add(row)
      proposal.notCovered.push(
        ...rows.map(({ source }): NotCovered => ({ path: source, reason: 'database', changed: true })),
      )
      continue
    }
    const hasChanged = (path: string) => {
      const start = atStart(path)
      return start !== undefined && !sameEntry(start, present.scanned(path))
    }
    const isDisturbed =
      rows.some(({ merged }) => merged) ||
      members.some((path) => !touched.has(path) && !hasRow(path) && hasChanged(path))
    for (const row of rows) row.group = main
    groups.push({ rows, isDisturbed })
  }
  proposal.files = proposal.files.filter((file) => !dropped.has(file))
  for (const row of dropped) row.selected = false
  return groups
}

/** Says whether it had to untick any. */
export function untickPartialDatabases(groups: ReturnType<typeof groupDatabases>) {
  const partial = groups.filter(({ rows, isDisturbed }) => isDisturbed || rows.some(({ selected }) => !selected))
  const ticked = partial.flatMap(({ rows }) => rows.filter(({ selected }) => selected))
  for (const row of ticked) Object.assign(row, { selected: false, doubt: { reason: 'database' } })
  return ticked.length > 0
}
