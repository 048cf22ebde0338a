import { parseLogName } from '../../workers/engine/api/log-name.ts'
import { t } from '../locales/shell.ts'
import { notify } from '../services/notices.ts'

async function entriesOf(folder: FileSystemDirectoryEntry) {
  const [reader, all] = [folder.createReader(), [] as FileSystemEntry[]]
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (!some.length) return all
    all.push(...some)
  }
}

/** The log that DSH would read: the one of the highest format version. */
async function logIn(folder: FileSystemDirectoryEntry) {
  const versionOf = ({ name }: FileSystemEntry) => parseLogName(name)?.version ?? -1
  const logs = (await entriesOf(folder)).filter((entry) => entry.isFile && versionOf(entry) >= 0)
  const [newest] = logs.sort((a, b) => versionOf(b) - versionOf(a)) as FileSystemFileEntry[]
  if (newest) return new Promise<File>((resolve, reject) => newest.file(resolve, reject))
  notify({ tone: 'error', title: () => t('cannotOpen', { name: folder.name }), detail: () => t('noLogInFolder') })
}

/** A session's folder stands for its log. Call it during the event, because the browser then empties `items`. */
export async function droppedFiles({ items }: DataTransfer) {
  const coming = Array.from(items, async (item) => {
    const entry = item.webkitGetAsEntry()
    return entry?.isDirectory ? logIn(entry as FileSystemDirectoryEntry) : item.getAsFile()
  })
  return (await Promise.all(coming)).filter((file) => file instanceof File)
}
