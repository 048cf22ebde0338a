// One log of the folder, diagnosed.
import type { SessionRow } from '../api/folder.ts'
import type { Header, Hints } from '../api/types.ts'
import { previewOfBlocks } from '../cards/card-text.ts'
import { attachmentsOf } from '../format/attachments.ts'
import { type Entry, isPrompt, messageOf } from '../format/events.ts'
import { readLog } from '../pass/read-log.ts'
import { outcomeOf } from '../refused.ts'
import { verdictOf, verdictOfUnreadable } from '../verdict/verdict.ts'

const PLACE_CODES = ['misplaced', 'wrong-name', 'flat-file', 'wrong-encoding', 'unread-place']

/** What a log says of a subagent that it started. */
interface Started {
  childId: string
  childCreatedAt: number
}

class Facts {
  title?: string
  firstPrompt?: string
  lastTime?: number
  readonly images = new Set<string>()
  readonly started: Started[] = []

  add(segment: Entry[]) {
    for (const entry of segment) {
      this.lastTime = entry.time
      if (entry.kind === 'session/title') this.title = entry.data.title
      if (entry.type === 'subagent/catalog' && !entry.inherited) this.started.push(entry.data as unknown as Started)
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
  started: Started[]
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
    return { row: { ...row, health: 'unreadable', events: 0, refusal: outcome.refusal }, images: [], started: [] }
  const { header, events, sink } = outcome.value
  const { title = sink.firstPrompt, lastTime = header.createdAt } = sink
  return { row: { ...row, header, events, title, lastTime }, images: [...sink.images], started: sink.started }
}
