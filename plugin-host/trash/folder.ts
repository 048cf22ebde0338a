// The trash has one folder for each deleted session. Its name is the time of the deletion, an id, and a state.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { HostAdapter } from '../adapter.ts'

export const KEPT_MS = 30 * 24 * 3600 * 1000

const NAME = /^((\d+)-[\da-f-]{36})(?:\.(moving|discarded))?$/

export const trashFolderOf = (dsh: HostAdapter) => join(dsh.dataFolder, 'trash')

/** Files are on their way into or out of a folder that is `moving`. One that is `discarded` holds nothing of use. */
export function trashFolders(dsh: HostAdapter) {
  const trash = trashFolderOf(dsh)
  return (existsSync(trash) ? readdirSync(trash) : []).flatMap((name) => {
    const [, entryId, time, state = 'kept'] = NAME.exec(name) ?? []
    return entryId ? [{ entryId, path: join(trash, name), deletedAt: Number(time), state }] : []
  })
}

export const hasExpired = ({ deletedAt }: { deletedAt: number }) => deletedAt + KEPT_MS < Date.now()

/** Cheap enough to ask while DSH starts. */
export const trashNeedsTidying = (dsh: HostAdapter) =>
  trashFolders(dsh).some((folder) => folder.state !== 'kept' || hasExpired(folder))
