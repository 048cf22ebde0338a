// Which session branched from which, and what the user has done with each attempt since.
import { join } from 'node:path'
import * as v from 'valibot'
import { count, id } from '../protocol/shapes.ts'
import { RecordFolder } from './record-folder.ts'

const branchRecord = v.object({
  sessionId: id,
  parentId: id,
  /** The first turn in which it differs from its parent. Unlike seqs, turn numbers survive a format upgrade. */
  turn: count,
  kind: v.picklist(['retry', 'edit-prompt', 'edit', 'undo', 'repair']),
  createdAt: count,
  /** The rollback or repair that made it was undone, and nothing was said in it. It is no attempt. */
  withdrawn: v.optional(v.boolean()),
})
export type Branch = v.InferOutput<typeof branchRecord>

const markRecord = v.object({
  sessionId: id,
  /** When it last became its conversation's row. A conversation in which no attempt has this keeps all of its rows. */
  shownAt: v.optional(count),
  /** When the user last chose it over the others, which merely looking at it does not. */
  keptAt: v.optional(count),
  /** Each time that it was opened as its own session. Branches that were made from it earlier stay behind. */
  splitAt: v.optional(v.array(count)),
})
export type Mark = v.InferOutput<typeof markRecord>

export class Lineage {
  readonly #branches: RecordFolder<Branch>
  readonly #marks: RecordFolder<Mark>

  constructor(folder: string) {
    this.#branches = new RecordFolder(folder, branchRecord)
    this.#marks = new RecordFolder(join(folder, 'marks'), markRecord)
  }

  get branches() {
    return this.#branches.items
  }

  get marks() {
    return this.#marks.items
  }

  add(branch: Branch) {
    return this.#branches.put(branch)
  }

  mark(sessionId: string, change: Omit<Mark, 'sessionId'>) {
    return this.#marks.put({ ...this.marks.get(sessionId), ...change, sessionId })
  }

  /** A time that is later than every recorded one, even if the clock has been set back. */
  now() {
    let time = Date.now()
    for (const { shownAt = 0, keptAt = 0, splitAt = [] } of this.marks.values())
      time = Math.max(time, shownAt + 1, keptAt + 1, (splitAt.at(-1) ?? 0) + 1)
    return time
  }
}
