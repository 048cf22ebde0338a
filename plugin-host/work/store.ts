// The Host's copy of drafts and staged edits, through which they reach the user's other browsers and ports.
// A deleted record leaves its clock behind, so that a browser which still holds it cannot bring it back.
import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import * as v from 'valibot'
import { clockWriter, hasSeenAll, idOfSessionFolder, isSameClock, sessionFolderOf } from '../../workers/engine/host.ts'
import { HostRefusal } from '../protocol/endpoint.ts'
import { type HeldRecord, type WorkRecord, workRecord, workScope } from '../protocol/work.ts'

const VERSION = 1
const SESSION = 'session:'
const UNKNOWN: WorkRecord = { clock: {}, value: null }

type Records = Map<string, WorkRecord>
type Value = NonNullable<WorkRecord['value']>

const workFile = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ version: v.literal(VERSION), scope: workScope, records: v.record(v.string(), workRecord) }),
)
const markChange = clockWriter(crypto.randomUUID())

const unreadable = (path: string) =>
  new HostRefusal(
    'work-unreadable',
    `${path} is damaged, or a newer Message Forge wrote it. Update, or move the file away. Until then your work is kept in this browser only.`,
    `${path} 已损坏，或由更新版本的 Message Forge 写入。请更新，或把该文件移走。在此之前，你的工作只保存在此浏览器中。`,
  )

const stagedFolderOf = (dataFolder: string) => join(dataFolder, 'work', 'staged')
const pathOf = (dataFolder: string, scope: string) =>
  scope.startsWith(SESSION)
    ? join(stagedFolderOf(dataFolder), `${sessionFolderOf(scope.slice(SESSION.length))}.json`)
    : join(dataFolder, 'work', 'drafts.json')

function scopesIn(dataFolder: string) {
  const folder = stagedFolderOf(dataFolder)
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : []
  return ['drafts', ...names.map((name) => SESSION + idOfSessionFolder(name.slice(0, -'.json'.length)))]
}

const textAt = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined)

function recordsIn(path: string, text = textAt(path)): Records {
  if (text === undefined) return new Map()
  const parsed = v.safeParse(workFile, text)
  if (!parsed.success) throw unreadable(path)
  return new Map(Object.entries(parsed.output.records))
}

/** `changesOf` runs again if another call, or another DSH on the same home, writes the file meanwhile. */
async function update(dataFolder: string, scope: string, changesOf: (records: Records) => [string, WorkRecord][]) {
  const path = pathOf(dataFolder, scope)
  for (;;) {
    const text = textAt(path)
    const before = recordsIn(path, text)
    const changes = changesOf(before)
    if (!changes.length) return before
    const after = new Map([...before, ...changes])
    const partial = `${path}.${crypto.randomUUID()}.tmp`
    await mkdir(dirname(path), { recursive: true })
    try {
      const content = JSON.stringify({ version: VERSION, scope, records: Object.fromEntries(after) })
      await writeFile(partial, content, { flush: true, mode: 0o600 })
      if (textAt(path) !== text) continue
      renameSync(partial, path)
      return after
    } finally {
      await rm(partial, { force: true })
    }
  }
}

export async function syncWork(dataFolder: string, scope: string, held: HeldRecord[]) {
  const records = await update(dataFolder, scope, (stored) =>
    held.flatMap(({ name, clock, value }) => {
      const own = stored.get(name)?.clock ?? {}
      const isNewer = hasSeenAll(clock, own) && !hasSeenAll(own, clock)
      return isNewer && value !== undefined ? [[name, { clock, value }] as [string, WorkRecord]] : []
    }),
  )
  const clocks = new Map(held.map(({ name, clock }) => [name, clock]))
  return [...new Set([...clocks.keys(), ...records.keys()])].flatMap((name) => {
    const [clock, record = UNKNOWN] = [clocks.get(name), records.get(name)]
    return (clock ? isSameClock(clock, record.clock) : record.value === null) ? [] : { name, ...record }
  })
}

/** `change` gives the value itself to keep it, a changed copy, or null to delete it. Every browser follows. */
export async function rewriteWork(
  dataFolder: string,
  change: (value: Value, scope: string) => Value | null,
  scopes = scopesIn(dataFolder),
) {
  for (const scope of scopes)
    await update(dataFolder, scope, (stored) =>
      [...stored].flatMap(([name, { clock, value }]) => {
        const changed = value && change(value, scope)
        return changed === value ? [] : [[name, { clock: markChange(clock), value: changed }] as [string, WorkRecord]]
      }),
    )
}

export const forgetStaged = (dataFolder: string, sessionId: string) =>
  rewriteWork(dataFolder, () => null, [SESSION + sessionId])
