import type { Header } from '../api/types.ts'
import { idOfSessionFolder } from '../format/location.ts'
import { filesIn, type Folder, nameOf, parentOf } from './folder.ts'
import { candidatesIn } from './layout.ts'
import { headerAt } from './relatives.ts'

/** The logs of the subagents that the session in `sessionPath` started, and of theirs. They share its project folder. */
export async function subagentsOf(folder: Folder, sessionPath: string) {
  const candidates = candidatesIn(await filesIn(folder, parentOf(sessionPath), 2))
  const subagents: { path: string; header: Header }[] = []
  for (const { path } of candidates) {
    const header = await headerAt(folder, path)
    if (header?.origin === 'subagent') subagents.push({ path, header })
  }
  const family = new Set([idOfSessionFolder(nameOf(sessionPath))])
  const found: { file: Blob }[] = []
  for (const { path, header } of subagents.sort((a, b) => a.header.delegationDepth - b.header.delegationDepth)) {
    if (!family.has(header.parentSession ?? '')) continue
    family.add(header.id)
    found.push({ file: await folder.read(path) })
  }
  return found
}
