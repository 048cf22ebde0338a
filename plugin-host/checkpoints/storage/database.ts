import { chmodSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { hasCode } from '../../reason.ts'
import { Refused } from '../refusal.ts'
import { UPGRADES } from './schema.ts'

const SQLITE_BUSY = 5
const SQLITE_DAMAGED = [11, 26]
const sqliteCode = (error: unknown) => ((error as { errcode?: number }).errcode ?? 0) & 0xff
export const isLocked = (error: unknown) => sqliteCode(error) === SQLITE_BUSY

export function makePrivateFolder(folder: string) {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  chmodSync(folder, 0o700)
}

/** SQLite would create the file readable by all. Its side files take their mode from this one. */
export function openPrivateDatabase(file: string) {
  try {
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 })
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error
  }
  return new DatabaseSync(file)
}

/** The store's one file. SQLite's write lock, which the system frees when its holder dies, is the store's lock. */
export class Database {
  readonly #sqlite: DatabaseSync
  readonly #statements = new Map<string, StatementSync>()

  constructor(folder: string) {
    makePrivateFolder(folder)
    this.#sqlite = openPrivateDatabase(join(folder, 'store.db'))
    try {
      this.exec('PRAGMA busy_timeout = 60000')
      const version = this.number('PRAGMA user_version')
      if (version > UPGRADES.length) {
        throw new Refused('newer-format', `A newer Message Forge wrote ${folder} (format ${version}). Update it.`)
      }
      if (version === 0) this.exec('PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL')
      this.#useWriteAheadLog()
      this.exec('PRAGMA journal_size_limit = 1048576; PRAGMA fullfsync = ON')
      this.begin(false)
      for (const upgrade of UPGRADES.slice(this.number('PRAGMA user_version'))) this.exec(upgrade)
      this.exec('COMMIT')
    } catch (error) {
      this.close()
      if (!SQLITE_DAMAGED.includes(sqliteCode(error))) throw error
      throw new Refused('damaged', `The checkpoint store in ${folder} is damaged. Move it away to start a new one.`)
    }
  }

  /** When two processes make the store at once, SQLite turns one away here rather than let it wait. */
  #useWriteAheadLog(triesLeft = 20) {
    try {
      this.exec('PRAGMA journal_mode = WAL')
    } catch (error) {
      if (!isLocked(error) || triesLeft === 0) throw error
      this.exec('BEGIN IMMEDIATE; COMMIT')
      this.#useWriteAheadLog(triesLeft - 1)
    }
  }

  #statement(sql: string) {
    let statement = this.#statements.get(sql)
    if (!statement) this.#statements.set(sql, (statement = this.#sqlite.prepare(sql)))
    return statement
  }

  exec(sql: string) {
    this.#sqlite.exec(sql)
  }

  run(sql: string, ...values: SQLInputValue[]) {
    return this.#statement(sql).run(...values)
  }

  all<Row>(sql: string, ...values: SQLInputValue[]) {
    return this.#statement(sql).all(...values) as Row[]
  }

  /** The first column of the first row. */
  number(sql: string, ...values: SQLInputValue[]) {
    return Number(Object.values(this.all<object>(sql, ...values)[0] ?? {})[0])
  }

  /** Orders events across processes, whatever the wall clock does. */
  advance(counter: 'clock' | 'sweeps', by = 1) {
    return this.number('UPDATE counters SET value = value + ? WHERE name = ? RETURNING value', by, counter)
  }

  /** Any transaction survives a kill. A durable one survives a power cut too, with all before it. */
  begin(durable: boolean) {
    this.exec(`PRAGMA synchronous = ${durable ? 'FULL' : 'NORMAL'}; BEGIN IMMEDIATE`)
  }

  rollBack() {
    // SQLite has already rolled back after some errors, such as a full disk.
    if (this.#sqlite.isTransaction) this.exec('ROLLBACK')
  }

  bytes() {
    return this.number('PRAGMA page_count') * this.number('PRAGMA page_size')
  }

  /** Moves the write-ahead log into the file and gives its space back. */
  settle() {
    this.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  }

  compact() {
    this.exec('VACUUM')
    if (this.number('PRAGMA wal_checkpoint(TRUNCATE)') !== 0)
      throw new Refused('busy', 'Another DSH is reading the checkpoint store. Close it, and try again.')
  }

  close() {
    this.#sqlite.close()
  }
}
