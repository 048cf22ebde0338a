// A later DSH can keep its sessions in one database. It then leaves the log files where they are, and stops writing them.
import { existsSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { SQLITE_STORE } from '../engine/format/location.ts'
import { printError } from './output.ts'

/** From DSH's home down to a log. */
const WAYS_TO_SESSIONS_FOLDER = ['sessions', '.', '..', '../..', '../../..']

/** Says which of the paths lie in such a store. A log is still read, but a folder's list would be wrong. */
export function mayRead(paths: string[]) {
  const stale = paths.filter(existsSync).filter((path) => {
    const store = WAYS_TO_SESSIONS_FOLDER.map((way) => join(resolve(path, way), SQLITE_STORE)).find(existsSync)
    if (store)
      printError(
        `${path}: DSH keeps these sessions in a database, ${store}, which Message Forge cannot read. ` +
          'The log files beside it may be out of date. Export the session from DSH, and name the zip.',
      )
    return store
  })
  return !stale.some((path) => statSync(path).isDirectory())
}
