import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

const dshHome = () => resolve((process.env.DSH_HOME?.trim() || '~/.dsh').replace(/^~(?=$|[/\\])/, homedir))

/** Where our own records are. It may not exist yet. */
export const dataFolder = (): string => join(dshHome(), 'message-forge')
