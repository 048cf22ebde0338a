// What the user has chosen for a log's share, kept in IndexedDB beside the log.
import { get, update } from 'idb-keyval'
import { database, logKey } from '../../../workers/database.ts'
import { defaultShareOptions, type ShareOptions } from '../../../workers/engine/api/share.ts'

const CHOICES_VERSION = 1

export interface Choices {
  options: ShareOptions
  /** A term that was typed and not confirmed yet. */
  typed: string
}

const readRecord = (owner: string) => get<Choices & { version: number }>(logKey(owner, 'share'), database)

export async function readChoices(owner: string): Promise<Choices> {
  const stored = await readRecord(owner)
  const known = stored?.version === CHOICES_VERSION ? stored : undefined
  return { options: { ...defaultShareOptions(), ...known?.options }, typed: known?.typed ?? '' }
}

/** A record of a later version is left as it is. */
export const writeChoices = (owner: string, choices: Choices) =>
  update<Choices & { version: number }>(
    logKey(owner, 'share'),
    (stored) => (stored && stored.version > CHOICES_VERSION ? stored : { version: CHOICES_VERSION, ...choices }),
    database,
  )
