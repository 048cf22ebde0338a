// The port through which the check reaches a folder: on disk, behind a browser's handle, or uploaded.
import { isProjectFolder } from '../format/location.ts'

export interface FolderEntry {
  name: string
  isFolder: boolean
}

export interface Folder {
  name: string
  /** '' is the folder itself. A folder that does not exist is empty. */
  list(path: string): Promise<FolderEntry[]>
  read: (path: string) => Promise<Blob>
  /** The same file, where `read` would load it whole and only its first bytes are wanted. */
  readLazily?: (path: string) => Promise<Blob>
}

export interface WritableFolder extends Folder {
  /** Makes the folders above it. The file appears whole or not at all. */
  write(path: string, content: Blob): Promise<void>
  rename(path: string, newName: string): Promise<void>
  /** A file, or an empty folder. */
  remove(path: string): Promise<void>
}

export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1)
export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')))
export const pathIn = (parent: string, name: string) => (parent ? `${parent}/${name}` : name)

/** Some file systems ignore case, so a name that differs only in case counts as taken. */
export const exists = async (folder: Folder, path: string) =>
  (await folder.list(parentOf(path))).some(({ name }) => name.toLowerCase() === nameOf(path).toLowerCase())

/** The files at most `depth` levels below `path`. */
export async function filesIn(folder: Folder, path: string, depth: number): Promise<string[]> {
  const entries = (await folder.list(path)).sort((a, b) => (a.name < b.name ? -1 : 1))
  const below = entries.map(({ name, isFolder }) =>
    isFolder
      ? depth > 1
        ? filesIn(folder, pathIn(path, name), depth - 1)
        : Promise.resolve([])
      : Promise.resolve([pathIn(path, name)]),
  )
  return (await Promise.all(below)).flat()
}

export async function isSessionsFolder(folder: Folder) {
  return (
    folder.name === 'sessions' ||
    (await folder.list('')).some(({ name, isFolder }) => isFolder && isProjectFolder(name))
  )
}

/** A folder of files that are at hand already, by their paths. */
export function folderOf(name: string, files: ReadonlyMap<string, Blob>): Folder {
  const listings = new Map<string, Map<string, boolean>>()
  for (const file of files.keys()) {
    for (let path = file; path; path = parentOf(path)) {
      const listing = listings.get(parentOf(path)) ?? new Map<string, boolean>()
      listings.set(parentOf(path), listing.set(nameOf(path), path !== file))
    }
  }
  return {
    name,
    list: (path) => Promise.resolve(Array.from(listings.get(path) ?? [], ([name, isFolder]) => ({ name, isFolder }))),
    read(path) {
      const file = files.get(path)
      return file ? Promise.resolve(file) : Promise.reject(new DOMException(path, 'NotFoundError'))
    },
  }
}
