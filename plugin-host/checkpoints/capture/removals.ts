// A command can remove things where nothing watches: at a path that it works out as it runs, or on a server.
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { list } from './read-entry.ts'
import { statsOrNothing } from './stamps.ts'

/** A plain `rm` of a path that is spelled out is not among them, since that path is watched. */
const REMOVALS = {
  ofVariable: /\b(rm|mv|unlink|shred)\s[^;&|\n]*[$`]/,
  ofFound: /\b(xargs|find)\s[^;&|\n]*\s(rm|mv|-delete)\b|\bxargs (rm|mv)\b/,
  byOption: /\s--(remove|delete|move|purge)\b/,
  inProgram:
    /\b(os\.(remove|rename|replace|Remove)|shutil\.move|rmtree|unlink|rm|rm_rf|File\.delete|renameSync)\w* ?\((?!['"][^'"]*['"][,)])/,
  inDatabase: /\b(drop (table|database|schema)|truncate table|delete from|dropdb|flushall|flushdb)\b/i,
  onServer: /\b(docker|podman|kubectl|ssh|aws|gsutil|gcloud|az|rclone|gh)\s[^;&|\n]*\b(rm|mv|move|delete|prune|down)\b/,
  byRequest: /(-X|--request) ?DELETE\b/,
}

export const saysItRemoves = (script: string) => Object.values(REMOVALS).some((pattern) => pattern.test(script))

/** The folders in the user's home, such as `Downloads`, that have gained or lost a name since that time. */
export function homeFoldersChangedSince(time: number) {
  const folders = list(homedir()).filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
  return folders
    .map(({ name }) => resolve(homedir(), name))
    .filter((path) => (statsOrNothing(path)?.mtimeMs ?? 0) > time)
}
