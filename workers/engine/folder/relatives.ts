// Finds, in a sessions folder, the files that may hold what a log has lost.
import type { NamedFile } from '../api/types.ts'
import { sessionFolderOf } from '../format/location.ts'
import { readableFields } from '../rows/json.ts'
import { listingOf } from '../verdict/listing.ts'
import { type Folder, nameOf, parentOf, pathIn } from './folder.ts'

/** Logs, backups and renamed copies, but not a file that is still being written. */
const COPY_NAME = /^session.*\.jsonl(?!.*\.(crswap|partial|tmp)$)/

/** What DSH makes of the file's first line. A file that cannot be read gets its error when it is examined. */
export const headerAt = ({ read, readLazily = read }: Folder, path: string) =>
  readLazily(path)
    .then((file) => listingOf(file, nameOf(path)))
    .then(({ header }) => header)
    .catch(() => undefined)

const logsIn = async (folder: Folder, path: string) =>
  (await folder.list(path)).flatMap(({ name, isFolder }) =>
    !isFolder && COPY_NAME.test(name) ? pathIn(path, name) : [],
  )

/** An edited branch that release 0.1.0 made has an ordinary id. Only the plugin's record of the attempt tells. */
const isRecordedAsEdited = (folder: Folder, path: string) =>
  folder
    .read(`../message-forge/attempts/${nameOf(parentOf(path))}.json`)
    .then(async (record) => readableFields(await record.text()).kind === 'edit')
    .catch(() => false)

/** The other files of the log's own folder and, if asked, those of its parent's. A fork stays in its parent's project. */
export async function relativesOf(folder: Folder, path: string, withParent = true): Promise<NamedFile[]> {
  const paths = (await logsIn(folder, parentOf(path))).filter((other) => other !== path)
  for (const own of withParent ? [path, ...paths] : []) {
    const { parentSession } = (await headerAt(folder, own)) ?? {}
    if (parentSession === undefined) continue
    if (await isRecordedAsEdited(folder, path)) break
    paths.push(...(await logsIn(folder, pathIn(parentOf(parentOf(path)), sessionFolderOf(parentSession)))))
    break
  }
  return Promise.all(paths.map(async (name) => ({ name, file: await folder.read(name) })))
}
