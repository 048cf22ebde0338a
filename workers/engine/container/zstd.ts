import { compress, decompress, init } from '@bokuweb/zstd-wasm'
import xxhash, { type XXHashAPI } from 'xxhash-wasm'
import { Refused } from '../refused.ts'
import { MAX_FRAME_BYTES, MIB } from '../limits.ts'
import { type Bytes, concat } from './bytes.ts'
import { CHECKSUM_BYTES, CHECKSUM_FLAG, MAGIC, MAX_BLOCK_BYTES, MAX_RAW_BYTES, rawFrame } from './frames.ts'

/** The library allocates whatever size the first frame claims. This one claims none, so our limit applies. */
const SIZELESS_FRAME = [...MAGIC, 0, 0, 1, 0, 0]
const OUTPUT_TOO_SMALL = /code -70$/
const COMPRESSION_LEVEL = 1

const reusedInput = new Uint8Array(MIB / 2)
let hasher: XXHashAPI
let started: Promise<void> | undefined

/** Loads the WebAssembly. A bundle passes the address or the bytes of zstd.wasm. */
export function startEngine(zstdWasm?: string | Uint8Array) {
  const initZstd = init as (wasm?: string | Uint8Array) => Promise<void>
  started ??= Promise.all([xxhash(), initZstd(zstdWasm)]).then(([api]) => void (hasher = api))
  return started
}

/** Decodes whole frames that have `blocks` blocks in all, checking their checksums. Undefined if any fails. */
export function decodeFrames(frames: Bytes, blocks: number): Bytes | undefined {
  const input = concat([SIZELESS_FRAME, frames], reusedInput)
  const most = Math.min(Math.max(blocks, 1) * MAX_BLOCK_BYTES, MAX_FRAME_BYTES)
  for (let room = Math.min(4 * MIB + 8 * frames.length, most); ; room = Math.min(4 * room, most)) {
    try {
      return decompress(input, { defaultHeapSize: room }) as Bytes
    } catch (error) {
      if (!(error instanceof Error && OUTPUT_TOO_SMALL.test(error.message))) return undefined
      if (room === MAX_FRAME_BYTES) throw new Refused('frame-too-large')
      if (room === most) return undefined
    }
  }
}

const FINGERPRINT_SEED = BigInt(Math.floor(Math.random() * 2 ** 53))

/** Equal for equal texts, until the program ends. */
export const fingerprintOf = (text: string) => hasher.h64(text, FINGERPRINT_SEED)

export function checksumOf(text: Bytes): Bytes {
  const checksum = new Uint8Array(CHECKSUM_BYTES)
  new DataView(checksum.buffer).setUint32(0, Number(BigInt.asUintN(32, hasher.h64Raw(text))), true)
  return checksum
}

/** One frame with a checksum, which the library cannot write itself. A short text is not worth compressing. */
export function encodeFrame(text: Bytes): Bytes {
  const parts = text.length <= MAX_RAW_BYTES ? rawFrame(text) : [compress(text, COMPRESSION_LEVEL)]
  const frame = concat([...parts, checksumOf(text)])
  frame[MAGIC.length] = (frame[MAGIC.length] ?? 0) | CHECKSUM_FLAG
  return frame
}
