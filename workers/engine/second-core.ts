// For a large log, a second worker decodes, skims and compresses while the first mends. Without one, all runs here.
import { type Endpoint, expose, type Remote, transfer, wrap } from 'comlink'
import type { Bytes } from './container/bytes.ts'
import { decodePiece } from './container/piece-reader.ts'
import { type Piece, type Scanned, scanPieces } from './container/scan.ts'
import { encodeFrame } from './container/zstd.ts'
import { KIB, outcomeOf, Refused } from './limits.ts'
import { type ChunkRun, findChunkRuns } from './rows/chunk-runs.ts'

/** Below this, starting a worker costs more than it saves. */
const LARGE_FILE_BYTES = 2048 * KIB
const PIECES_AHEAD = 8

export type Skimmed = Scanned & { runs?: ChunkRun[] }

async function* scan(file: Blob, skims: boolean): AsyncGenerator<Skimmed> {
  for await (const scanned of scanPieces(file))
    yield skims ? { ...scanned, runs: findChunkRuns(scanned.text) } : scanned
}

/** `started` settles once the engine has started in this worker. */
function jobsOf(started: Promise<void>) {
  const scans = new Map<number, AsyncGenerator<Skimmed>>()
  return {
    open: (id: number, file: Blob, skims: boolean) => void scans.set(id, scan(file, skims)),
    close: (id: number) => void scans.delete(id),

    async next(id: number) {
      await started
      const outcome = await outcomeOf(async (): Promise<Skimmed | undefined> => {
        const result = await scans.get(id)?.next()
        return result?.done === false ? result.value : undefined
      })
      return transfer(outcome, outcome.ok && outcome.value ? [outcome.value.text.buffer] : [])
    },

    async decodePiece(file: Blob, piece: Piece) {
      await started
      const text = await decodePiece(file, piece)
      return transfer(text, [text.buffer])
    },

    async encodeFrame(text: Bytes) {
      await started
      return new Blob([encodeFrame(text)])
    },
  }
}

type Jobs = Remote<ReturnType<typeof jobsOf>>

let connect: (() => Jobs) | undefined
let scanCount = 0

/** Call in the second worker, with what `startEngine` returned there. */
export const serveSecondCore = (started: Promise<void>, port: Endpoint) => expose(jobsOf(started), port)

/** `start` is called when a large file first needs the worker. */
export function useSecondCore(start: () => Endpoint) {
  let jobs: Jobs | undefined
  connect = () => (jobs ??= wrap(start()))
}

const secondCoreFor = (file: Blob) => (file.size >= LARGE_FILE_BYTES ? connect?.() : undefined)

export async function* scanOnAnyCore(file: Blob, skims: boolean): AsyncGenerator<Skimmed> {
  const jobs = secondCoreFor(file)
  if (!jobs) {
    yield* scan(file, skims)
    return
  }
  const id = ++scanCount
  void jobs.open(id, file, skims)
  const ask = () => {
    const answer = jobs.next(id)
    // A failure reaches the reader in its turn, or not at all if reading stops first.
    answer.catch(() => undefined)
    return answer
  }
  const asked = Array.from({ length: PIECES_AHEAD }, ask)
  try {
    for (let outcome; (outcome = await asked.shift()); asked.push(ask())) {
      if (!outcome.ok) throw new Refused(outcome.refusal.code, outcome.refusal.params)
      if (!outcome.value) return
      yield outcome.value
    }
  } finally {
    void jobs.close(id)
  }
}

export const decodeOnAnyCore: typeof decodePiece = (file, piece) =>
  secondCoreFor(file)?.decodePiece(file, piece) ?? decodePiece(file, piece)

/** Compresses frames for the rewrite of `file`. It does not keep `text`. */
export function frameEncoderFor(file: Blob): (text: Bytes) => Blob | Promise<Blob> {
  const jobs = secondCoreFor(file)
  return (text) => {
    if (!jobs) return new Blob([encodeFrame(text)])
    const copy = text.slice()
    return jobs.encodeFrame(transfer(copy, [copy.buffer]))
  }
}
