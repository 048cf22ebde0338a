// Drafts as a JSON file.
import * as v from 'valibot'
import { DraftTurnSchema } from '../../../workers/engine/api/edit-schemas.ts'
import type { DraftTurn } from '../../../workers/engine/api/edits.ts'
import { t } from '../../locales/drafts.ts'
import { formatBytes } from '../../locales/formats.ts'
import { t as common } from '../../locales/shell.ts'

const FORMAT = 'message-forge/drafts'
const VERSION = 1
const MAX_FILE_BYTES = 64 * 1024 * 1024

const Envelope = v.looseObject({ format: v.literal(FORMAT), version: v.number() })
const Contents = v.object({ drafts: v.array(DraftTurnSchema) })

export const fileOfDrafts = (drafts: DraftTurn[]) =>
  new Blob([JSON.stringify({ format: FORMAT, version: VERSION, drafts }, null, 2)])

/** Names the place of the fault. The parser's and the validator's own words would mean nothing to the user. */
function notDrafts(error: unknown) {
  if (error instanceof SyntaxError) return t('notJson')
  if (!v.isValiError(error)) return common('unreadable')
  const [list, at, ...field] = error.issues[0].path?.map(({ key }) => key) ?? []
  if (list !== 'drafts' || typeof at !== 'number') return t('notDrafts')
  return t(field.length ? 'badField' : 'badDraft', { number: at + 1, field: field.join('.') })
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
