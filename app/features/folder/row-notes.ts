import type { SessionRow } from '../../../workers/engine/api/folder.ts'
import { t } from '../../locales/folder.ts'
import { refusalText } from '../../locales/refusals.ts'

export const titleOf = ({ title, header, path }: SessionRow) => title || header?.id || (path.split('/').at(-1) ?? path)

/** What is known of a log besides its findings. */
export function notesOf({ refusal, error, isRedundant, donor, missingAttachments }: SessionRow) {
  const notes = [
    refusal ? refusalText(refusal) : error,
    isRedundant && t('redundant'),
    donor &&
      t('donor', { count: donor.messages, name: donor.path.split('/').slice(donor.isParent ? -2 : -1)[0] ?? '' }),
    missingAttachments.length > 0 && t('missingImages', { count: missingAttachments.length }),
  ]
  return notes.filter((note) => typeof note === 'string')
}
