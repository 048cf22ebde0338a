// For a large log, a second worker decodes, skims and compresses while the first mends. Without one, all runs here.
import { type Endpoint, expose, type Remote, transfer, wrap } from 'comlink'
import type { Bytes } from '../container/bytes.ts'
import { copyFrames, type Patch } from '../container/copy-frames.ts'
import { type BatchEncoder, encodeBatch } from '../container/frame-writer.ts'
import { decodePiece } from '../container/piece-reader.ts'
import { type Piece, type ScanOptions, scanPieces } from '../container/scan.ts'
import { MIB } from '../limits.ts'
import { outcomeOf, Refused } from '../refused.ts'
import { outlineOf, type Skimmed } from '../rows/outline.ts'

/** Below this, starting a worker costs more than it saves. */
const LARGE_FILE_BYTES = 2 * MIB
const PIECES_AHEAD = 8

/** The text before the offset `skimsFrom` gets no outline. */
type SkimOptions = ScanOptions & { skimsFrom?: number }

async function* scan(
  file: Blob,
  { skimsFrom = Infinity, ...options }: SkimOptions,
): AsyncGenerator<Skimmed, undefined> {
  for await (const { piece, text } of scanPieces(file, options))
    yield { piece, text, outline: piece.offset + piece.length > skimsFrom ? outlineOf(text) : undefined }
}

/** A method's name and its arguments. */
export type Call = [name: string, ...args: unknown[]]
type MakeHelper = () => Promise<object>

/** `started` settles once the engine has started in this worker. */
function jobsOf(started: Promise<void>, makeHelper: MakeHelper) {
  const helpers = new Map<number, Promise<object>>()
  const scans = new Map<number, ReturnType<typeof scan>>()
  return {
    open: (id: number, file: Blob, options: SkimOptions) => void scans.set(id, scan(file, options)),

    async close(id: number) {
      await scans.get(id)?.return(undefined)
      scans.delete(id)
    },

    async next(id: number) {
      await started
      const outcome = await outcomeOf(async () => (await scans.get(id)?.next())?.value)
      return outcome.ok && outcome.value ? transfer(outcome, [outcome.value.text.buffer]) : outcome
    },

    async decodePiece(file: Blob, piece: Piece) {
      await started
      const text = await decodePiece(file, piece)
      return transfer(text, [text.buffer])
    },

    /** Answers only the last calls, with the result of the very last. */
    async help(id: number, calls: Call[], isLast: boolean) {
      if (!helpers.has(id)) helpers.set(id, makeHelper())
      const helper = (await helpers.get(id)) as Record<string, (...args: unknown[]) => unknown>
      const results = calls.map(([name, ...args]) => helper[name]?.(...args))
      return isLast && helpers.delete(id) ? results.at(-1) : undefined
    },

    encodeBatch: (text: Bytes, ends: number[]) => started.then(() => encodeBatch(text, ends)),
    copyFrames: (file: Blob, pieces: Piece[], patches: Patch[]) =>
      started.then(() => copyFrames(file, pieces, patches)),
  }
}

type Jobs = Remote<ReturnType<typeof jobsOf>>

let connect: (() => Jobs) | undefined
let scanCount = 0

/** Call in the second worker, with what `startEngine` returned there. `makeHelper` makes what `helperFor` calls. */
export const serveSecondCore = (started: Promise<void>, port: Endpoint, makeHelper: MakeHelper) =>
  expose(jobsOf(started, makeHelper), port)

/** `start` is called when a large file first needs the worker. */
export function useSecondCore(start: () => Endpoint) {
  let jobs: Jobs | undefined
  connect = () => (jobs ??= wrap(start()))
}

const secondCoreFor = (bytes: number) => (bytes >= LARGE_FILE_BYTES ? connect?.() : undefined)

/** Starts the worker ahead of time, if a file of this size will need it. */
export const warmSecondCore = (size = Infinity) => void secondCoreFor(size)

export async function* scanOnAnyCore(file: Blob, options: SkimOptions = {}): AsyncGenerator<Skimmed> {
  const jobs = secondCoreFor(file.size - (options.after?.end ?? 0))
  if (!jobs) return yield* scan(file, options)
  const id = ++scanCount
  void jobs.open(id, file, options)
  const ask = () => {
    const answer = jobs.next(id)
    // A failure reaches the reader in its turn, or not at all if reading stops first.
    answer.catch(() => undefined)
    return answer
  }
  const asked = Array.from({ length: PIECES_AHEAD }, ask)
  try {
    for (let outcome; (outcome = await asked.shift());) {
      if (!outcome.ok) throw new Refused(outcome.refusal.code, outcome.refusal.params)
      if (!outcome.value) return
      asked.push(ask())
      yield outcome.value
    }
  } finally {
    void jobs.close(id)
  }
}

/** The decoded text of a log. */
export async function* textOf(file: Blob, onProgress?: (fraction: number) => void) {
  for await (const { piece, text } of scanOnAnyCore(file)) {
    onProgress?.(piece.end / file.size)
    yield text
  }
}

/** The parts of a large frame stay on this core, which remembers how far it has read that frame. */
export const decodeOnAnyCore: typeof decodePiece = (file, piece) =>
  (piece.partOf ? undefined : secondCoreFor(file.size))?.decodePiece(file, piece) ?? decodePiece(file, piece)

/** Each core copies half of the pieces. */
export function copyOnAnyCores(file: Blob, pieces: Piece[], patches: Patch[]) {
  const jobs = secondCoreFor(file.size)
  if (!jobs) return [copyFrames(file, pieces, patches)]
  const half = pieces.length >> 1
  return [copyFrames(file, pieces.slice(0, half), patches), jobs.copyFrames(file, pieces.slice(half), patches)]
}

/** Compresses frames for the rewrite of `file`. */
export function frameEncoderFor(file: Blob): BatchEncoder {
  const jobs = secondCoreFor(file.size)
  return async (text, ends) => jobs?.encodeBatch(transfer(text, [text.buffer]), ends) ?? encodeBatch(text, ends)
}

/** For a large file: a way to call an object of its own on the second core. Calls arrive in order. */
export function helperFor(file: Blob) {
  const [jobs, id] = [secondCoreFor(file.size), ++scanCount]
  return jobs && ((calls: Call[], isLast = false): Promise<unknown> => jobs.help(id, calls, isLast))
}
