import { atVersion } from '../../../e2e/support/corpus/log.ts'
import { makeRng } from '../../../e2e/support/corpus/random.ts'
import { zframe } from '../../../e2e/support/corpus/storage.ts'
import { newSession } from '../../../e2e/support/corpus/writer.ts'
import { pathOf } from '../format/location.ts'
import { folderOf, parentOf, pathIn } from './folder.ts'

export const session = (seed: string, version = 0) =>
  atVersion(
    newSession(makeRng(seed))
      .turn({ calls: [1] })
      .turn()
      .turn({ calls: [2] }),
    version,
  )

export const framed = (frames) => Buffer.concat(frames.map((rows) => zframe(rows)))

export const placeOf = ({ header }) => pathOf(header).join('/')

/** A sessions folder in memory. `files` shows what it holds. */
export function memoryFolder(contents: Record<string, Uint8Array | string>) {
  const files = new Map(Object.entries(contents).map(([path, content]) => [path, new Blob([content])]))
  return {
    files,
    name: 'sessions',
    list: (path) => folderOf('', files).list(path),
    read: (path) => folderOf('', files).read(path),
    write: async (path, content) => void files.set(path, content),
    remove: async (path) => void files.delete(path),
    async rename(path, newName) {
      files.set(pathIn(parentOf(path), newName), files.get(path))
      files.delete(path)
    },
  }
}
