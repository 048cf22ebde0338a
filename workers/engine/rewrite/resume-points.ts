// The places from which a repair or an Apply can start. Each is the end of a step, up to which the log is sound and
// would be written as it is. The diagnosis saves its state there, so the rest is all that is read, written and verified.
import { decodeText } from '../container/bytes.ts'
import type { Patch } from '../container/copy-frames.ts'
import { inLargePieces } from '../container/piece-reader.ts'
import { keep } from '../container/store.ts'
import { type Entry, isReplacement, messageOf } from '../format/events.ts'
import type { PassSaver, SavedPass } from '../pass/read-log.ts'
import { copyOnAnyCores } from '../pass/second-core.ts'
import type { Row } from '../rows/row.ts'
import { sessionNamedBy } from './rewriter.ts'

/**
 * Saving costs more the longer the log is, so it happens only a few times: when this share of the file is still to
 * come. A rewrite then reads at most half as much again as lies after its first change.
 */
const SHARES_LEFT = Array.from({ length: 8 }, (_, at) => (2 / 3) ** (at + 1))

export class ResumePoints implements PassSaver {
  readonly #fileBytes: number
  readonly #saved: SavedPass[] = []
  /** The rows that name a session, which are all that a new id changes. */
  readonly #namingRows: (Pick<Row, 'offset' | 'length' | 'value'> & { line?: string })[] = []
  /** Where each message's first copy lies in the log's text. */
  readonly #offsetOfMessage = new Map<string, number>()
  #sharesPassed = 0
  #nextOffset?: number
  #isSound = true

  constructor(file: Blob) {
    this.#fileBytes = file.size
  }

  afterSegment(segment: Entry[], row: Row, save: () => SavedPass) {
    // Messages are noted also after the first damage, because a new version can make an earlier place useless.
    for (const entry of segment) this.#see(entry)
    if (!this.#isSound) return
    const due = SHARES_LEFT.filter((share) => share >= 1 - row.byte / this.#fileBytes).length
    if (due === this.#sharesPassed || segment.at(-1)?.row !== row) return
    this.#sharesPassed = due
    const saved = save()
    const { report, pieces } = saved
    this.#isSound = !report.findings.length && pieces.every(({ isOrdinary }) => isOrdinary)
    if (this.#isSound) this.#saved.push(saved)
  }

  /** The last place that lies before every copy and every earlier version of these messages. */
  before(messageIds: string[]) {
    const first = messageIds.reduce((least, id) => Math.min(least, this.#offsetOfMessage.get(id) ?? Infinity), Infinity)
    return this.#saved.findLast(({ next }) => next.offset <= first)
  }

  /** The frames between the header and that place, for a session with the given id. */
  copyUpTo(file: Blob, { pieces, next, pass }: SavedPass, id: string) {
    const oldId = pass.context.header.id
    const copied = inLargePieces(pieces.slice(1))
    // The place lies in the last piece, whose rest is left out. That rest may be damaged, and repeat a line.
    const [lastOffset, rest] = [copied.at(-1)?.offset ?? 0, { offset: next.offset, length: Infinity, text: '' }]
    const patches = this.#namingRows.flatMap(({ offset, length, value, line }): Patch[] => {
      const data = value.data as { sessionId: unknown }
      if (id === oldId || data.sessionId !== oldId || offset >= next.offset) return []
      const text = JSON.stringify({ ...value, data: { ...data, sessionId: id } })
      return [{ offset, length, text, line: offset < lastOffset ? line : undefined }]
    })
    return copyOnAnyCores(file, copied, [...patches, rest]).map(keep)
  }

  #see(entry: Entry) {
    const { offset, length, value, stored } = entry.row
    this.#isSound &&= entry.state === 'stored' && offset === (this.#nextOffset ?? offset)
    this.#nextOffset = offset + length + 1
    if (sessionNamedBy(entry) !== undefined)
      this.#namingRows.push({ offset, length, value, line: stored && decodeText(stored) })
    const message = messageOf(entry)
    // A new version of a user's message may have a new id, and then nothing says where its first version lies.
    if (message && entry.kind === 'user/message' && isReplacement(entry)) this.#offsetOfMessage.set(message.id, 0)
    for (const { id } of entry.kind === 'agent/inbox/spliced' ? entry.data.inserted : message ? [message] : [])
      if (!this.#offsetOfMessage.has(id)) this.#offsetOfMessage.set(id, offset)
  }
}
