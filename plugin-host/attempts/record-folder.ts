// A folder with one small JSON file for each session, so that two DSH processes never overwrite each other's.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as v from 'valibot'
import { sessionFolderOf } from '../../workers/engine/host.ts'
import { tryOrWarn } from '../warn.ts'

const VERSION = 1
const versioned = v.looseObject({ version: v.literal(VERSION) })

export class RecordFolder<Item extends { sessionId: string }> {
  readonly #folder: string
  readonly #schema: v.GenericSchema<Item>
  #loaded?: Map<string, Item>
  #lastWrite: Promise<unknown> = Promise.resolve()

  constructor(folder: string, schema: v.GenericSchema<Item>) {
    this.#folder = folder
    this.#schema = schema
  }

  /** By session id. */
  get items(): ReadonlyMap<string, Item> {
    return this.#load()
  }

  /** `items` has it at once. Files are written in the order of the calls. */
  put(item: Item) {
    this.#load().set(item.sessionId, item)
    const path = join(this.#folder, `${sessionFolderOf(item.sessionId)}.json`)
    const written = this.#lastWrite.then(async () => {
      mkdirSync(this.#folder, { recursive: true })
      await writeFile(`${path}.tmp`, JSON.stringify({ version: VERSION, ...item }))
      await rename(`${path}.tmp`, path)
    })
    this.#lastWrite = written.catch(() => undefined)
    return written
  }

  #load() {
    if (this.#loaded) return this.#loaded
    const items = new Map<string, Item>()
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : []
    for (const name of names.filter((each) => each.endsWith('.json'))) {
      tryOrWarn(`reading ${name}`, () => {
        const stored = v.parse(versioned, JSON.parse(readFileSync(join(this.#folder, name), 'utf8')))
        const item = v.parse(this.#schema, stored)
        items.set(item.sessionId, item)
      })
    }
    return (this.#loaded = items)
  }
}
