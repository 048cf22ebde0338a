// Which session branched from which. Each branch has a file of its own, so two DSH processes never overwrite each other.
import { mkdirSync, readdirSync, readFileSync, existsSync } from 'node:fs'
import { rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as v from 'valibot'
import { sessionFolderOf } from '../../workers/engine/format/location.ts'
import { count, id } from '../protocol/shapes.ts'
import { attempt } from '../warn.ts'

const VERSION = 1

const branchRecord = v.object({
  version: v.literal(VERSION),
  sessionId: id,
  parentId: id,
  /** The first turn in which it differs from its parent. Unlike seqs, turn numbers survive a format upgrade. */
  turn: count,
  kind: v.picklist(['retry', 'edit-prompt', 'edit', 'undo']),
  createdAt: count,
  /** The branch of a rollback that was undone before anything was said in it. It is no attempt. */
  withdrawn: v.optional(v.boolean()),
})
export type Branch = Omit<v.InferOutput<typeof branchRecord>, 'version'>

export class Lineage {
  readonly #folder: string
  #loaded?: Map<string, Branch>

  constructor(folder: string) {
    this.#folder = folder
  }

  /** By session id. */
  get branches(): ReadonlyMap<string, Branch> {
    return this.#load()
  }

  async add(branch: Branch) {
    this.#load().set(branch.sessionId, branch)
    mkdirSync(this.#folder, { recursive: true })
    const path = join(this.#folder, `${sessionFolderOf(branch.sessionId)}.json`)
    await writeFile(`${path}.tmp`, JSON.stringify({ version: VERSION, ...branch }))
    await rename(`${path}.tmp`, path)
  }

  #load() {
    if (this.#loaded) return this.#loaded
    const branches = new Map<string, Branch>()
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : []
    for (const name of names.filter((each) => each.endsWith('.json'))) {
      attempt(`reading ${name}`, () => {
        const branch = v.parse(branchRecord, JSON.parse(readFileSync(join(this.#folder, name), 'utf8')))
        branches.set(branch.sessionId, branch)
      })
    }
    return (this.#loaded = branches)
  }
}
