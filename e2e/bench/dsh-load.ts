// Times one cold load of a log by the store of the DSH that writes its format: 0.1.0-rc.8 for v0, and 0.2.1 for v4.
// Also a command: node dsh-load.ts LOG
import { execFile } from 'node:child_process'
import { copyFile, open } from 'node:fs/promises'
import { promisify } from 'node:util'
import { fileName } from '../support/corpus/storage.ts'
import { peekHeader } from '../support/judge/container.ts'
import { current, oldest, withStore } from '../support/judge/dsh-packages.ts'
import { makePlace } from '../support/judge/stored-copy.ts'
import { scratchFolder } from '../support/rig/scratch.ts'

export interface DshLoad {
  events: number
  wallMs: number
  cpuMs: number
  peakRssMiB: number
}

/** Each sample is a new process, because DSH caches sessions and peak memory is per process. Throws on a refusal. */
export async function timeDshLoad(logPath: string): Promise<DshLoad> {
  const { stdout } = await promisify(execFile)(process.execPath, [import.meta.filename, logPath])
  return JSON.parse(stdout)
}

async function firstBytesOf(logPath: string) {
  await using file = await open(logPath)
  return (await file.read()).buffer
}

/** What DSH does first when it resumes a session. */
async function openAndRead(store, id: string) {
  const handle = await store.open(id, 'write')
  return handle.read(0).finally(() => handle.close())
}

async function loadInThisProcess(logPath: string): Promise<DshLoad> {
  const bytes = await firstBytesOf(logPath)
  const { version } = peekHeader(bytes, true)
  // DSH writes crash repairs into the log that it loads, so it only ever sees a copy.
  using root = scratchFolder('dsh-load')
  return await withStore(version ? current : oldest, root.path, 'zstd', async ({ sessionPersistence: store }) => {
    const { id, path } = await makePlace(store, { bytes, name: fileName(version) })
    await copyFile(logPath, path)

    const cpuBefore = process.cpuUsage()
    const start = performance.now()
    const { events } = await (version ? openAndRead(store, id) : store.load(id))
    const wallMs = performance.now() - start
    const { user, system } = process.cpuUsage(cpuBefore)
    const peakRssMiB = process.resourceUsage().maxRSS / 1024
    return { events: events.length, wallMs, cpuMs: (user + system) / 1000, peakRssMiB }
  })
}

if (process.argv[1] === import.meta.filename) console.log(JSON.stringify(await loadInThisProcess(process.argv[2])))
