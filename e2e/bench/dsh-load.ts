// Times one cold load of a v0 log by DSH's own storage backend. Also a command: node dsh-load.ts LOG
import { execFile } from 'node:child_process'
import { copyFile, mkdir, open, realpath } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { constants, zstdDecompressSync } from 'node:zlib'
import { DSH_INSTALL } from '../rig/paths.ts'
import { scratchFolder } from '../rig/scratch.ts'

const ZSTD_MAGIC = Buffer.from('28b52ffd', 'hex')
const HEADER_READ_BYTES = 256 * 1024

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

/** Resolves from DSH's real location, because pnpm hides its dependencies from the folder above. */
async function importDshPackage(name: string) {
  const require = createRequire(await realpath(join(DSH_INSTALL, 'node_modules/@deepseek-ai/dsh/package.json')))
  return import(pathToFileURL(require.resolve(`@deepseek-ai/${name}`)).href)
}

/** The header decides where DSH looks for the log. Only the first frame is decoded, so later damage is DSH's to find. */
async function readHeader(logPath: string) {
  await using file = await open(logPath)
  const { buffer, bytesRead } = await file.read(Buffer.alloc(HEADER_READ_BYTES))
  let head = buffer.subarray(0, bytesRead)
  const compression = head.indexOf(ZSTD_MAGIC) === 0 ? 'zstd' : 'none'
  if (compression === 'zstd') {
    const nextFrame = head.indexOf(ZSTD_MAGIC, ZSTD_MAGIC.length)
    const firstFrame = nextFrame < 0 ? head : head.subarray(0, nextFrame)
    head = zstdDecompressSync(firstFrame, { finishFlush: constants.ZSTD_e_flush })
  }
  return { header: JSON.parse(head.toString().split('\n', 1)[0]), compression }
}

async function loadInThisProcess(logPath: string): Promise<DshLoad> {
  const { header, compression } = await readHeader(logPath)
  // `load` writes crash repairs into the log it reads, so it only ever sees a copy.
  using root = scratchFolder('dsh-load')
  const context = new (await importDshPackage('cordis')).Context()
  await context.plugin((await importDshPackage('dsh-session')).default)
  const { default: backend } = await importDshPackage('dsh-session-persistence-jsonl')
  await context.plugin(backend, { root: root.path, compression })
  const { path } = context.sessionPersistence.locate(header)
  await mkdir(dirname(path), { recursive: true })
  await copyFile(logPath, path)

  const cpuBefore = process.cpuUsage()
  const start = performance.now()
  const { events } = await context.sessionPersistence.load(header.id)
  const wallMs = performance.now() - start
  const { user, system } = process.cpuUsage(cpuBefore)
  const peakRssMiB = process.resourceUsage().maxRSS / 1024
  return { events: events.length, wallMs, cpuMs: (user + system) / 1000, peakRssMiB }
}

if (process.argv[1] === import.meta.filename) console.log(JSON.stringify(await loadInThisProcess(process.argv[2])))
