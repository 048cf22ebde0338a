// Searches and rewrites files off DSH's own thread. One worker serves one value, and one file at a time.
import { constants } from 'node:fs'
import { type FileHandle, open, rename, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { parentPort, workerData } from 'node:worker_threads'
import { expose } from 'comlink'
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js'
import { type CleanAttachments, eraseInFile, Eraser, startEngine } from '../../workers/engine/host.ts'

const SQLITE_MAGIC = 'SQLite format 3'
const SPECIAL = constants.O_NOFOLLOW | constants.O_NONBLOCK

const eraser = new Eraser(workerData as string)

async function withFile<Result>(path: string, flags: number, job: (file: FileHandle) => Promise<Result>) {
  await startEngine()
  const file = await open(path, flags | SPECIAL)
  return job(file).finally(() => file.close())
}

const api = {
  search: (path: string, attachments?: CleanAttachments) =>
    withFile(path, constants.O_RDONLY, async (file) => {
      const bytes = await file.readFile()
      const name = basename(path)
      // Blanking would break a database's indexes, and rewriting by lines a compressed file that is no log.
      const isForeign = bytes.subarray(0, 15).toString() === SQLITE_MAGIC || /(?<!\.jsonl)\.zstd?$/.test(name)
      return { ...(await eraseInFile(new Blob([bytes]), eraser, { name, attachments })), isForeign }
    }),

  cleanCopy: (path: string) =>
    withFile(path, constants.O_RDONLY, async (file) => {
      const whole = new Blob([await file.readFile()])
      // If only its name holds the value, the copy has the same bytes.
      const { cleaned = whole } = await eraseInFile(whole, eraser, { name: basename(path), writes: true })
      return new Uint8Array(await cleaned.arrayBuffer())
    }),

  /** A kill leaves the file as it was, or clean. */
  erase: (path: string, attachments?: CleanAttachments) =>
    withFile(path, constants.O_RDWR, async (file) => {
      const [before, bytes] = [await file.stat(), await file.readFile()]
      const name = basename(path)
      const { cleaned } = await eraseInFile(new Blob([bytes]), eraser, { name, attachments, writes: true })
      if (!cleaned) return
      const clean = new Uint8Array(await cleaned.arrayBuffer())
      // In place, so that a program which has the file open goes on writing to it.
      if (clean.length === bytes.length && !/^session|\.(zstd|t?gz)/.test(name)) {
        for (let at = 0; at < clean.length;) at += (await file.write(clean, at, clean.length - at, at)).bytesWritten
        return file.sync()
      }
      const part = `${path}.part`
      try {
        await writeFile(part, clean, { mode: before.mode & 0o777, flush: true })
        // Lists keep their order, and caches that go by the time still see a change.
        await utimes(part, before.atime, new Date(before.mtimeMs + 2))
        const now = await stat(path)
        if (now.ino !== before.ino || now.size !== bytes.length) throw new Error('the file changed meanwhile')
        // Windows replaces no file that is open.
        await file.close()
        await rename(part, path)
      } finally {
        await rm(part, { force: true })
      }
    }),
}

export type EraseWorker = typeof api
if (parentPort) expose(api, nodeEndpoint(parentPort))
