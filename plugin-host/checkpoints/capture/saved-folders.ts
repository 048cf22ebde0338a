// What a scan knew of each folder, kept in the store so that a restart need not read the workspace again.
import { sep } from 'node:path'
import { type Entry, isFolder, isUncovered } from '../storage/entries.ts'
import { unlessDamaged } from '../storage/objects.ts'
import type { Sliced, Storage } from '../storage/storage.ts'
import { type Child, Folder } from './folder.ts'
import type { Lookahead } from './lookahead.ts'
import { BYTES_PER_STAMP, NO_STAMP, NUMBERS_PER_STAMP, stampAt, writeStamp } from './stamps.ts'

const AFTER_SEPARATOR = String.fromCharCode(sep.charCodeAt(0) + 1)

interface Saved {
  folder: string
  tree: string
  data: Uint8Array
}

/** `present` are the children that the folder's tree lists. Their stamps come first, then its own, then its rules. */
export function saveFolder({ db }: Storage, folder: Folder, present: Child[]) {
  const stamps = new Float64Array(NUMBERS_PER_STAMP * (present.length + 1) + 1)
  present.forEach(({ stamp }, slot) => writeStamp(stamps, slot, stamp))
  writeStamp(stamps, present.length, present.length === folder.children.length ? folder.stamp : NO_STAMP)
  // Of a path that git tracks in spite of the rules, the tree does not tell the verdict.
  const hasTracked = present.some(({ entry, ignored, hidden }) => ignored && !hidden && !isUncovered(entry))
  stamps[stamps.length - 1] = hasTracked ? NaN : folder.rules.digest
  db.run('INSERT OR REPLACE INTO stamps VALUES (?, ?, ?)', folder.absolute, folder.hash, new Uint8Array(stamps.buffer))
}

/** Gives a new folder, and those below it, their saved state. The walk checks all of it against the disk. */
export function* recallFolders(
  { db, trees }: Storage,
  top: Folder,
  excluded: Set<string>,
  lookahead: Lookahead,
): Sliced<Folder[]> {
  const range = [top.absolute, top.absolute + AFTER_SEPARATOR]
  const rows = db.all<Saved>('SELECT * FROM stamps WHERE folder >= ? AND folder < ?', ...range)
  lookahead.getReady(rows.reduce((bytes, { data }) => bytes + data.length, 0) / BYTES_PER_STAMP - rows.length)
  const byFolder = new Map(rows.map((row) => [row.folder, row]))
  const folders = [top]
  for (const folder of folders) {
    const saved = byFolder.get(folder.absolute)
    const entries = saved && unlessDamaged(() => trees.read(saved.tree))
    if (entries) recall(folder, saved, entries, excluded)
    for (const child of folder.children) if (child.folder) folders.push(child.folder)
    yield
  }
  // Folders are saved one by one, so a tree may name another state of a subfolder than the saved one.
  for (const folder of folders) {
    folder.dirty ||= folder.children.some(
      ({ entry, folder: sub }) => entry?.type === 'folder' && entry.hash !== sub?.hash,
    )
  }
  return folders
}

function recall(folder: Folder, saved: Saved, entries: [string, Entry][], excluded: Set<string>) {
  const stamps = new Float64Array(saved.data.buffer, saved.data.byteOffset, saved.data.length / 8)
  folder.setNames(
    entries.map(([name]) => name),
    stampAt(stamps, entries.length),
    excluded,
  )
  folder.children.forEach((child, slot) => {
    const entry = (child.entry = entries[slot]?.[1] ?? null)
    if (child.barred || !entry || isUncovered(entry)) return
    child.stamp = stampAt(stamps, slot)
    child.ignored = child.hidden = entry.ignored ?? false
    child.judgedAsFolder = isFolder(entry)
    if (!isFolder(entry)) return
    child.folder = new Folder(child.absolute, child.name, folder)
    child.folder.mode = entry.mode
    child.folder.id = entry.id
  })
  folder.judgedBy = stamps[NUMBERS_PER_STAMP * (entries.length + 1)]
  folder.setTree(saved.tree)
}
