import { chmodSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { hasCode } from '../../reason.ts'
import { Refused } from '../refusal.ts'

const FORMAT_VERSION = 1

const SQLITE_BUSY = 5
const SQLITE_DAMAGED = [11, 26]
const sqliteCode = (error: unknown) => ((error as { errcode?: number }).errcode ?? 0) & 0xff
export const isLocked = (error: unknown) => sqliteCode(error) === SQLITE_BUSY

const SCHEMA = `
  CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
  INSERT INTO counters VALUES ('clock', 0), ('sweeps', 0);
  CREATE TABLE blocks (id INTEGER PRIMARY KEY AUTOINCREMENT, size INTEGER NOT NULL, data BLOB NOT NULL);
  CREATE TABLE objects (
    hash BLOB PRIMARY KEY, block INTEGER NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE TABLE stamps (folder TEXT PRIMARY KEY, tree TEXT NOT NULL, data BLOB NOT NULL);
  CREATE TABLE turns (
    id INTEGER PRIMARY KEY, workspace TEXT NOT NULL, messageId TEXT NOT NULL, sessionId TEXT NOT NULL,
    time INTEGER NOT NULL, started INTEGER NOT NULL, ended INTEGER, owner TEXT NOT NULL,
    before TEXT, after TEXT, head TEXT, refusal TEXT
  );
  CREATE INDEX turns_by_message ON turns (messageId);
  CREATE INDEX running_turns ON turns (sessionId) WHERE ended IS NULL;
  CREATE INDEX turns_by_end ON turns (ended);
  CREATE TABLE edits (
    turn INTEGER NOT NULL, path TEXT NOT NULL, before TEXT NOT NULL, after TEXT, PRIMARY KEY (turn, path)
  ) WITHOUT ROWID;
  CREATE TABLE history (
    id TEXT NOT NULL UNIQUE, action TEXT NOT NULL, workspace TEXT NOT NULL, sessionId TEXT NOT NULL,
    time INTEGER NOT NULL, state TEXT NOT NULL, owner TEXT NOT NULL, pruned INTEGER NOT NULL,
    undoes TEXT, details TEXT NOT NULL, changes TEXT NOT NULL
  );
  CREATE INDEX pending_history ON history (state) WHERE state = 'pending';
  CREATE INDEX history_by_undoes ON history (undoes);
  PRAGMA user_version = ${FORMAT_VERSION};`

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
      if (version > FORMAT_VERSION) {
        throw new Refused('newer-format', `A newer Message Forge wrote ${folder} (format ${version}). Update it.`)
      }
      if (version === 0) this.exec('PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL')
      this.#useWriteAheadLog()
      this.exec('PRAGMA journal_size_limit = 1048576; PRAGMA fullfsync = ON')
      this.begin(false)
      if (this.number('PRAGMA user_version') === 0) this.exec(SCHEMA)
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
  advance(counter: 'clock' | 'sweeps') {
    return this.number('UPDATE counters SET value = value + 1 WHERE name = ? RETURNING value', counter)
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

  close() {
    this.#sqlite.close()
  }
}
