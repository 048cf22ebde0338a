// A folder behind the browser's File System Access handle.
import { sha256Of } from './engine/container/digest.ts'
import { exists, nameOf, parentOf, pathIn, type WritableFolder } from './engine/folder/folder.ts'

type MovableFile = FileSystemFileHandle & { move?: (name: string) => Promise<void> }

const isAbsent = (error: unknown) =>
  error instanceof DOMException && ['NotFoundError', 'TypeMismatchError'].includes(error.name)

export function handleFolder(root: FileSystemDirectoryHandle): WritableFolder {
  /** Each step from one handle to the next is a round trip to the browser, so those that a listing gave are kept. */
  const known = new Map<string, FileSystemHandle>([['', root]])

  async function folderAt(path: string, create = false): Promise<FileSystemDirectoryHandle> {
    const handle = create && path ? undefined : known.get(path)
    if (handle instanceof FileSystemDirectoryHandle) return handle
    return (await folderAt(parentOf(path), create)).getDirectoryHandle(nameOf(path), { create })
  }

  async function fileAt(path: string, create = false): Promise<MovableFile> {
    const handle = create ? undefined : known.get(path)
    if (handle instanceof FileSystemFileHandle) return handle
    return (await folderAt(parentOf(path), create)).getFileHandle(nameOf(path), { create })
  }

  const folder: WritableFolder = {
    name: root.name,
    read: async (path) => (await fileAt(path)).getFile(),

    async list(path) {
      const entries = []
      try {
        for await (const handle of (await folderAt(path)).values()) {
          known.set(pathIn(path, handle.name), handle)
          entries.push({ name: handle.name, isFolder: handle.kind === 'directory' })
        }
      } catch (error) {
        if (!isAbsent(error)) throw error
      }
      return entries
    },

    // The browser writes to a file beside it, and swaps that in when it is whole.
    write: async (path, content) => content.stream().pipeTo(await (await fileAt(path, true)).createWritable()),

    async rename(path, newName) {
      const target = pathIn(parentOf(path), newName)
      // Moving would replace it without a word.
      if (await exists(folder, target)) throw new Error(`${target} exists already.`)
      const file = await fileAt(path)
      known.delete(path)
      if (file.move) return file.move(newName)
      const content = await file.getFile()
      await folder.write(target, content)
      if ((await sha256Of(await folder.read(target))) !== (await sha256Of(content)))
        throw new Error(`${target} did not reach the disk whole.`)
      await folder.remove(path)
    },

    async remove(path) {
      known.delete(path)
      await (await folderAt(parentOf(path))).removeEntry(nameOf(path))
    },
  }
  return folder
}
