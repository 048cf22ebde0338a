// Drafts as a JSON file.
import * as v from 'valibot'
import { DraftTurnSchema } from '../../../workers/engine/api/edit-schemas.ts'
import type { DraftTurn } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/drafts.ts'
import { formatBytes } from '../../locales/formats.ts'

const FORMAT = 'message-forge/drafts'
const VERSION = 1
const MAX_FILE_BYTES = 64 * 1024 * 1024

const Envelope = v.looseObject({ format: v.literal(FORMAT), version: v.number() })
const Contents = v.object({ drafts: v.array(DraftTurnSchema) })

export const fileOfDrafts = (drafts: DraftTurn[]) =>
  new Blob([JSON.stringify({ format: FORMAT, version: VERSION, drafts }, null, 2)])

function notDrafts(error: unknown) {
  const path = v.isValiError(error) && v.getDotPath(error.issues[0])
  return t('notDrafts', { reason: `${path ? `${path}: ` : ''}${(error as Error).message.slice(0, 200)}` })
}

/** Gives all of the drafts, or why there are none. */
export async function readDrafts(file: Blob): Promise<{ drafts: DraftTurn[] } | { refusal: () => string }> {
  if (file.size > MAX_FILE_BYTES) return { refusal: () => t('tooLarge', { limit: formatBytes(MAX_FILE_BYTES) }) }
  try {
    const envelope = v.parse(Envelope, JSON.parse(await file.text()))
    return envelope.version > VERSION
      ? { refusal: () => t('newerDrafts') }
      : v.parse(Contents, envelope, { abortEarly: true })
  } catch (error) {
    return { refusal: () => notDrafts(error) }
  }
}
