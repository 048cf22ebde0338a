// One log of the folder, diagnosed.
import { FINDINGS, type FindingCode } from '../api/codes.ts'
import type { SessionRow } from '../api/folder.ts'
import type { Header, Hints } from '../api/types.ts'
import { previewOfBlocks } from '../cards/card-text.ts'
import { attachmentsOf } from '../format/attachments.ts'
import { verdictOf } from '../cards/log-index.ts'
import { type Entry, isPrompt, messageOf } from '../format/events.ts'
import { projectFolderOf } from '../format/location.ts'
import { outcomeOf } from '../limits.ts'
import { readLog } from '../read-log.ts'

const NEWEST_VERSION = 4
/** Besides those of impact `upgrade`: the first DSH lets these pass, and its migration does not. */
const REFUSED_BY_UPGRADE = new Set<string>([
  ...['call-id-repeated', 'call-unanswered', 'call-incomplete', 'result-unpaired', 'not-closed', 'not-opened'],
  ...['turn-numbers', 'assistant-replacement', 'unknown-event'],
])
/** How DSH tells the model where it works. */
const NAMED_CWD = /session workspace: ("(?:[^"\\]|\\.)+")|working directory is (\S+?)\.?(?=\s|$)/g

class Facts {
  title?: string
  firstPrompt?: string
  lastTime?: number
  /** A working directory that the log's text names, and that fits the project folder. */
  cwd?: string
  readonly images = new Set<string>()
  readonly #project?: string

  constructor({ cwd }: Header, project?: string) {
    this.#project = cwd === undefined ? project : undefined
  }

  add(segment: Entry[]) {
    for (const entry of segment) {
      this.lastTime = entry.time
      if (entry.kind === 'session/title') this.title = entry.data.title
      const content = messageOf(entry)?.content
      if (!content) continue
      if (isPrompt(entry)) this.firstPrompt ??= previewOfBlocks(content)
      else if (this.#project && entry.kind !== 'tool/result')
        this.cwd ??= this.#cwdIn(content.map((block) => ('text' in block ? block.text : '')).join('\n'))
      for (const { attachmentId, mediaType } of attachmentsOf(content)) if (mediaType) this.images.add(attachmentId)
    }
  }

  #cwdIn(text: string) {
    const named = Array.from(
      text.matchAll(NAMED_CWD),
      ([, quoted, bare = '']) => quoted?.slice(1, -1).replaceAll('\\\\', '\\') ?? bare,
    )
    return named.find((cwd) => projectFolderOf(cwd) === this.#project)
  }
}

export const blankRow = (path: string, bytes = 0): SessionRow => ({
  path,
  bytes,
  health: 'unreadable',
  events: 0,
  findings: [],
  findingCounts: {},
  blocksStartup: false,
  failsUpgrade: false,
  misplaced: false,
  missingAttachments: [],
})

export async function examine(path: string, file: Blob, hints: Hints): Promise<{ row: SessionRow; images: string[] }> {
  const row = blankRow(path, file.size)
  const outcome = await outcomeOf(() =>
    readLog(file, (header) => new Facts(header, hints.projectFolder), { hints, skims: true }),
  )
  if (!outcome.ok) return { row: { ...row, refusal: outcome.refusal }, images: [] }
  const { header, events, sink } = outcome.value
  const verdict = verdictOf(outcome.value)
  const codes = Object.keys(verdict.findingCounts) as FindingCode[]
  header.cwd ??= sink.cwd
  Object.assign(row, verdict, {
    header,
    events,
    title: sink.title ?? sink.firstPrompt,
    lastTime: sink.lastTime ?? header.createdAt,
    failsUpgrade:
      header.version < NEWEST_VERSION &&
      codes.some((code) => FINDINGS[code].impact === 'upgrade' || REFUSED_BY_UPGRADE.has(code)),
  })
  return { row, images: [...sink.images] }
}
