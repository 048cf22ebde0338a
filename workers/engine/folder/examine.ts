// One log of the folder, diagnosed.
import type { SessionRow } from '../api/folder.ts'
import type { Header, Hints } from '../api/types.ts'
import { previewOfBlocks } from '../cards/card-text.ts'
import { attachmentsOf } from '../format/attachments.ts'
import { type Entry, isPrompt, messageOf } from '../format/events.ts'
import { readLog } from '../pass/read-log.ts'
import { outcomeOf } from '../refused.ts'
import { verdictOf, verdictOfUnreadable } from '../verdict/verdict.ts'
import { Links } from './links.ts'

const PLACE_CODES = ['misplaced', 'wrong-name', 'flat-file', 'wrong-encoding', 'unread-place']

class Facts {
  title?: string
  firstPrompt?: string
  lastTime?: number
  readonly images = new Set<string>()
  readonly links = new Links()

  add(segment: Entry[]) {
    for (const entry of segment) {
      this.lastTime = entry.time
      if (entry.kind === 'session/title') this.title = entry.data.title
      this.links.add(entry)
      const content = messageOf(entry)?.content
      if (!content) continue
      if (isPrompt(entry)) this.firstPrompt ??= previewOfBlocks(content)
      for (const { attachmentId, mediaType } of attachmentsOf(content)) if (mediaType) this.images.add(attachmentId)
    }
  }
}

export interface Examined {
  row: SessionRow
  images: string[]
  links: Links
  /** Where the file is unreadable, that of the copy from which it would be repaired. */
  header?: Header
}

export async function examine(path: string, file: Blob, hints: Hints): Promise<Examined> {
  const outcome = await outcomeOf(() => readLog(file, () => new Facts(), { hints, skims: true }))
  const verdict = await (outcome.ok ? verdictOf(outcome.value) : verdictOfUnreadable(file, hints))
  const row = {
    ...{ path, bytes: file.size, hints, ...verdict },
    blocksStartup: verdict.impact === 'startup',
    misplaced: PLACE_CODES.some((code) => code in verdict.findingCounts),
    missingAttachments: [],
  }
  if (!outcome.ok)
    return {
      row: { ...row, health: 'unreadable', events: 0, refusal: outcome.refusal },
      images: [],
      links: new Links(),
    }
  const { header, events, sink } = outcome.value
  const { title = sink.firstPrompt, lastTime = header.createdAt } = sink
  return { row: { ...row, header, events, title, lastTime }, images: [...sink.images], links: sink.links }
}
