// For a large log, a second worker decodes, skims and compresses while the first mends. Without one, all runs here.
import { type Endpoint, expose, type Remote, transfer, wrap } from 'comlink'
import { type Bytes, release } from './container/bytes.ts'
import { type BatchEncoder, encodeBatch } from './container/frame-writer.ts'
import { decodePiece } from './container/piece-reader.ts'
import { type Piece, type Scanned, scanPieces } from './container/scan.ts'
import { MIB, outcomeOf, Refused } from './limits.ts'
import { findRuns, type Outline } from './rows/find-runs.ts'

/** Below this, starting a worker costs more than it saves. */
const LARGE_FILE_BYTES = 2 * MIB
const PIECES_AHEAD = 8
/** A browser frees a buffer that has crossed threads only in a full collection, so a few go back and forth. */
const CARRIER_BYTES = MIB / 2
const MAX_CARRIER_BYTES = 8 * MIB

export type Skimmed = Scanned & { outline?: Outline }

async function* scan(file: Blob, skims: boolean): AsyncGenerator<Skimmed> {
  for await (const scanned of scanPieces(file)) {
    yield skims ? { ...scanned, outline: findRuns(scanned.text) } : scanned
  }
}

/** `started` settles once the engine has started in this worker. */
function jobsOf(started: Promise<void>) {
  const scans = new Map<number, AsyncGenerator<Skimmed>>()
  return {
    open: (id: number, file: Blob, skims: boolean) => void scans.set(id, scan(file, skims)),
    close: (id: number) => void scans.delete(id),

    /** The text travels in `carrier` if it fits, and else its own buffer becomes one. */
    async next(id: number, carrier: ArrayBuffer) {
      await started
      const outcome = await outcomeOf(async (): Promise<Skimmed | undefined> => {
        const result = await scans.get(id)?.next()
        return result?.done === false ? result.value : undefined
      })
      if (!outcome.ok || !outcome.value) return outcome
      const { text } = outcome.value
      if (text.length > carrier.byteLength) return transfer(outcome, [text.buffer])
      const carried = new Uint8Array(carrier, 0, text.length)
      carried.set(text)
      release(text)
      return transfer({ ...outcome, value: { ...outcome.value, text: carried } }, [carrier])
    },

    async decodePiece(file: Blob, piece: Piece) {
      await started
      const text = await decodePiece(file, piece)
      return transfer(text, [text.buffer])
    },

    async encodeBatch(text: Bytes, ends: number[]) {
      await started
      return transfer(encodeBatch(text, ends), [text.buffer])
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

const secondCoreFor = ({ size }: Pick<Blob, 'size'>) => (size >= LARGE_FILE_BYTES ? connect?.() : undefined)

/** Starts the worker ahead of time, if a file of this size will need it. */
export const warmSecondCore = (size = Infinity) => void secondCoreFor({ size })

/** Each text is only lent, until the next is asked for. */
export async function* scanOnAnyCore(file: Blob, skims: boolean): AsyncGenerator<Skimmed> {
  const jobs = secondCoreFor(file)
  if (!jobs) {
    for await (const skimmed of scan(file, skims)) {
      yield skimmed
      release(skimmed.text)
    }
    return
  }
  const id = ++scanCount
  void jobs.open(id, file, skims)
  const ask = (spent: ArrayBuffer) => {
    const carrier = spent.byteLength <= MAX_CARRIER_BYTES ? spent : new ArrayBuffer(0)
    const answer = jobs.next(id, transfer(carrier, [carrier]))
    // A failure reaches the reader in its turn, or not at all if reading stops first.
    answer.catch(() => undefined)
    return answer
  }
  const asked = Array.from({ length: PIECES_AHEAD }, () => ask(new ArrayBuffer(CARRIER_BYTES)))
  try {
    for (let outcome; (outcome = await asked.shift());) {
      if (!outcome.ok) throw new Refused(outcome.refusal.code, outcome.refusal.params)
      if (!outcome.value) return
      yield outcome.value
      asked.push(ask(outcome.value.text.buffer))
    }
  } finally {
    void jobs.close(id)
  }
}

export const decodeOnAnyCore: typeof decodePiece = (file, piece) =>
  secondCoreFor(file)?.decodePiece(file, piece) ?? decodePiece(file, piece)

/** Compresses frames for the rewrite of `file`. */
export function frameEncoderFor(file: Blob): BatchEncoder {
  const jobs = secondCoreFor(file)
  return async (text, ends) => jobs?.encodeBatch(transfer(text, [text.buffer]), ends) ?? encodeBatch(text, ends)
}
