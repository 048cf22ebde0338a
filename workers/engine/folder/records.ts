// The undo record: one file for each repair, in the sessions folder itself, where DSH reads only folders.
import * as v from 'valibot'
import type { DoneStep, SessionRow } from '../api/folder.ts'
import { sha256Of } from '../container/digest.ts'
import { isJson } from '../json.ts'
import { type Folder, parentOf } from './folder.ts'

const RECORD_VERSION = 1
const RECORD_NAME = /^message-forge-undo-\d+\.json$/

/** A record may have been edited, and must not lead out of the folder. */
const path = v.pipe(
  v.string(),
  v.check((text) => text.split(/[/\\]/).every((name) => !/^\.{0,2}$/.test(name))),
)
const step = v.pipe(
  v.object({
    path,
    sha256: v.string(),
    backup: v.optional(path),
    written: v.optional(v.object({ path, sha256: v.string() })),
  }),
  v.check(({ path, backup }) => backup === undefined || parentOf(backup) === parentOf(path)),
)
const stored = v.object({ version: v.literal(RECORD_VERSION), time: v.number(), steps: v.array(step) })

export interface UndoRecord {
  name: string
  time: number
  steps: DoneStep[]
}

export const newRecord = (time: number): UndoRecord => ({ name: `message-forge-undo-${time}.json`, time, steps: [] })

export const recordFile = ({ time, steps }: UndoRecord) =>
  new Blob([JSON.stringify({ version: RECORD_VERSION, time, steps }, null, 2)])

/** The oldest first. One that a later release wrote is left alone. */
export async function readRecords(folder: Folder, names: string[]) {
  const records: UndoRecord[] = []
  for (const name of names.filter((name) => RECORD_NAME.test(name))) {
    const text = await (await folder.read(name)).text()
    const parsed = v.safeParse(stored, isJson(text) && JSON.parse(text))
    if (parsed.success) records.push({ name, ...parsed.output })
  }
  return records.sort((a, b) => a.time - b.time)
}

/** An original that stays in place must not be repaired a second time. */
export async function markRepaired(folder: Folder, rows: SessionRow[], records: UndoRecord[], files: Set<string>) {
  const steps = new Map(records.flatMap((record) => record.steps.map((done) => [done.path, done])))
  const folders = new Set(Array.from(files, parentOf))
  for (const row of rows) {
    const { written, sha256 } = steps.get(row.path) ?? {}
    if (!written || row.error || !folders.has(parentOf(written.path))) continue
    if ((await sha256Of(await folder.read(row.path))) === sha256) row.repairedAs = written.path
  }
}
